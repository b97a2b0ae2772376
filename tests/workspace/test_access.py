import pytest
from identity_provider import sign_in_settings
from typer.testing import CliRunner

from elbowroom.cli import app
from elbowroom.errors import Refusal
from elbowroom.workspace.access import check_sign_in, is_allowed, is_loopback


@pytest.mark.parametrize(
    ("claims", "allowed"),
    [
        ({"email": "Host@Example.org"}, True),
        ({"email": "anyone@example.com", "email_verified": True}, True),
        ({"email": "other@example.org"}, False),
        ({"email": "anyone@notexample.com"}, False),
        ({"email": "anyone@example.com.example.net"}, False),
        ({"email": "anyone@example.com", "email_verified": False}, False),
        ({"email": "anyone@example.com", "email_verified": "false"}, False),
        ({}, False),
    ],
)
def test_only_listed_addresses_and_domains_are_allowed(claims, allowed):
    assert is_allowed(claims, ["host@example.org", "@Example.com"]) is allowed


def test_only_this_machines_own_addresses_count_as_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(is_loopback, [None, "", "0.0.0.0", "::", "192.0.2.1", "wells.example.com"]))


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [
        ("auth", "client_id", ""),
        ("auth", "cookie_secret", "short"),
        ("auth", "redirect_uri", "https://wells.example.com"),
        ("access", "allowed", []),
        ("access", "allowed", "@example.com"),
    ],
)
def test_unusable_sign_in_settings_are_refused_by_name(section, key, value):
    settings = sign_in_settings("http://127.0.0.1:1", "http://127.0.0.1:2")
    check_sign_in(settings)
    settings[section][key] = value
    with pytest.raises(Refusal, match=key):
        check_sign_in(settings)


def test_serving_a_team_needs_sign_in_or_an_explicit_choice(monkeypatch):
    monkeypatch.setattr("elbowroom.ui.launch.launch", lambda options: pytest.fail("a server was started"))
    refusal = CliRunner().invoke(app, ["serve"]).exception
    assert isinstance(refusal, Refusal)
    assert "--sign-in" in str(refusal)
