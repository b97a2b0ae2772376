"""Who may use a shared server."""

import ipaddress
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from elbowroom.errors import Refusal

_AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SECRET_LENGTH = 32


def is_loopback(address: str | None) -> bool:
    """An unset address means every interface."""
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def is_allowed(claims: Mapping[str, Any], allowed: Iterable[str]) -> bool:
    """Whether the signed-in address is listed, by itself or as `@its.domain`."""
    email = str(claims.get("email") or "").strip().lower()
    if email.count("@") != 1 or str(claims.get("email_verified")).lower() == "false":
        return False
    listed = {entry.strip().lower() for entry in allowed}
    return email in listed or email[email.index("@") :] in listed


def read_sign_in(path: Path) -> str:
    """Check a sign-in file, and return the address that its provider sends visitors back to."""
    try:
        described = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"{path.name} is not valid TOML: {error}.") from None
    check_sign_in(described)
    return str(described["auth"]["redirect_uri"])


def check_sign_in(described: Mapping[str, Any]) -> None:
    auth, allowed = (section if isinstance(section := described.get(k), Mapping) else {} for k in ("auth", "access"))
    if missing := [key for key in _AUTH_KEYS if not (isinstance(auth.get(key), str) and auth[key])]:
        raise Refusal(f"The sign-in settings lack {', '.join(missing)} under [auth].")
    if len(auth["cookie_secret"]) < _SECRET_LENGTH:
        raise Refusal(f"cookie_secret must be at least {_SECRET_LENGTH} random characters, or sign-ins can be forged.")
    if not (auth["redirect_uri"].startswith("http") and auth["redirect_uri"].endswith("/oauth2callback")):
        raise Refusal("redirect_uri must be the address that visitors use, followed by /oauth2callback.")
    people = allowed.get("allowed")
    if not (isinstance(people, list) and people and all(isinstance(one, str) and "@" in one for one in people)):
        raise Refusal('The sign-in settings need a list under [access], such as allowed = ["@example.com"].')
