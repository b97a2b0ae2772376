"""An OpenID Connect provider on loopback, which signs in whatever address is typed."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT = "elbowroom"


def sign_in_settings(provider_address, app_address):
    auth = {
        "redirect_uri": f"{app_address}/oauth2callback",
        "cookie_secret": "for tests only " * 3,
        "client_id": CLIENT,
        "client_secret": "for tests only",
        "server_metadata_url": f"{provider_address}/.well-known/openid-configuration",
    }
    return {"auth": auth, "access": {"allowed": ["@example.com"]}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, path = self.server.address, urlsplit(self.path).path
        if path == "/authorize":
            self._reply('<form method="post"><input name="email"><button>Continue</button></form>', "text/html")
        elif path == "/keys":
            self._reply(json.dumps(KeySet([self.server.key]).as_dict(private=False)))
        else:
            paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self._reply(json.dumps({"issuer": address} | {name: f"{address}/{end}" for name, end in paths.items()}))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self._reply(json.dumps({"access_token": "unused", "token_type": "Bearer", "id_token": form["code"]}))
            return
        asked = dict(parse_qsl(urlsplit(self.path).query))
        code = self._id_token(form["email"], asked["nonce"])
        self.send_response(302)
        self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")
        self.end_headers()

    def _id_token(self, email, nonce):
        now, key = int(time.time()), self.server.key
        claims = {"iss": self.server.address, "aud": CLIENT, "sub": email, "email": email, "nonce": nonce}
        return jwt.encode({"alg": "RS256", "kid": key.kid}, claims | {"iat": now, "exp": now + 3600}, key)

    def _reply(self, text, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *details):
        pass


@contextmanager
def provider():
    """Yields its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.key = RSAKey.generate_key(2048, auto_kid=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.address
        finally:
            server.shutdown()
