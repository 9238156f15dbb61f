"""The token, as a bearer header or as the cookie that signing in leaves in a browser."""

import hmac
from urllib.parse import parse_qs, quote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from kg_ontologies.errors import UnauthorizedError

PATH = "/signin"
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Sign in to kgserver</title>
<main style="font-family: system-ui; max-width: 30rem; margin: 4rem auto">
<h1>Sign in</h1>
<p>Open the link that <code>kgserver serve</code> printed, or paste the token.</p>
<form method="post" action="/signin">
<label>Token <input name="token" type="password" required autofocus></label> <button>Sign in</button>
</form></main></html>
"""


class Token:
    def __init__(self, secret: str) -> None:
        self._secret = secret
        digest = hmac.new(secret.encode(), b"browser", "sha256").hexdigest()
        # Browsers share cookies between ports, so the name tells two servers on one host apart.
        self._cookie, self._proof = f"kgserver_{digest[:8]}", digest[8:]

    def in_header(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and _same(given.strip(), self._secret)

    def in_cookie(self, request: Request) -> bool:
        return _same(request.cookies.get(self._cookie, ""), self._proof)

    def sign_in(self, request: Request, form: bytes) -> Response:
        """Takes `token=...` from a link or a form, and leads on to an address that no longer shows it."""
        given = parse_qs(form.decode(errors="replace")).get("token", [""])[0].strip()
        if not _same(given, self._secret):
            raise UnauthorizedError("That is not this server's token. `kgserver serve` prints the link.")
        response = RedirectResponse(quote(request.scope.get("root_path", "")) + "/", 303)
        secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
        response.set_cookie(self._cookie, self._proof, httponly=True, samesite="lax", secure=secure)
        return response


def form(status: int) -> Response:
    return HTMLResponse(PAGE, status, {"WWW-Authenticate": "Bearer"})


def _same(given: str, secret: str) -> bool:
    return bool(given) and hmac.compare_digest(given.encode(), secret.encode())
