"""What happens to a request before Streamlit sees it: the visitor's cookie, and the way back from sign-in."""

import re
import secrets
from collections.abc import Mapping
from urllib.parse import quote, unquote, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from elbowroom.errors import Refusal
from elbowroom.workspace.files import home, make_private_folder, write_atomically

_VISITOR, _RETURN = "elbowroom_visitor", "elbowroom_return"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_TOKEN = re.compile(r"[0-9a-f]{48}")


def visitor_cookie(cookies: Mapping[str, str]) -> str | None:
    token = cookies.get(_VISITOR)
    return token if isinstance(token, str) and _TOKEN.fullmatch(token) else None


def owner_key() -> str | None:
    """The cookie that `elbowroom app` hands to the browser it opens, so that clearing cookies loses no work."""
    path = home() / "private" / "key"
    try:
        if not path.exists():
            make_private_folder(path.parent)
            write_atomically(path, secrets.token_hex(24).encode())
        return path.read_text()
    except (Refusal, OSError):
        return None


class Gateway:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if scope["type"] == "websocket":
            return await (WebSocketClose(1008) if _from_another_site(request) else self._app)(scope, receive, send)

        async def send_amended(message: Message) -> None:
            if message["type"] == "http.response.start":
                _amend(request, MutableHeaders(scope=message))
            await send(message)

        # The key leaves the address bar at once, so that it is never shared with a link.
        app = RedirectResponse("/") if request.url.path == "/" and "key" in request.query_params else self._app
        return await app(scope, receive, send_amended)


def _from_another_site(request: HTTPConnection) -> bool:
    """Streamlit refuses these too, but first asks a service on the internet for this machine's address."""
    origin = urlsplit(request.headers.get("origin", ""))
    known = origin.netloc in ("", request.headers.get("host"))
    return not known and origin.hostname not in st.get_option("server.allowedHosts")


def _amend(request: HTTPConnection, headers: MutableHeaders) -> None:
    path = request.url.path
    if path.endswith("/auth/login"):
        # Streamlit ends every sign-in on the home page, which would lose the link that was followed.
        link = urlsplit(request.headers.get("referer", ""))
        _set_cookie(request, headers, _RETURN, quote(f"{link.path}?{link.query}".rstrip("?")), 900)
    elif path.endswith("/oauth2callback") and "location" in headers and _RETURN in request.cookies:
        headers["location"] = "/" + quote(unquote(request.cookies[_RETURN]).lstrip("/"), safe="/?&=%+")
        _set_cookie(request, headers, _RETURN, "", 0)
    elif "text/html" in request.headers.get("accept", ""):
        _set_cookie(request, headers, _VISITOR, visitor_cookie(request.cookies) or _first_token(request))


def _first_token(request: HTTPConnection) -> str:
    offered = request.query_params.get("key")
    key = owner_key() if offered else None
    return key if key and secrets.compare_digest(key.encode(), str(offered).encode()) else secrets.token_hex(24)


def _set_cookie(
    request: HTTPConnection, headers: MutableHeaders, name: str, value: str, seconds: int = _COOKIE_SECONDS
) -> None:
    secure = "; Secure" if request.url.scheme == "https" else ""
    headers.append("set-cookie", f"{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}")
