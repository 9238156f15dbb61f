"""The token, as a bearer header or as the cookie that signing in leaves in a browser."""

import hashlib
import hmac
import re
from base64 import b64encode
from urllib.parse import parse_qs, quote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from kg_ontologies.errors import UnauthorizedError
from kgserver.web.templating import STATIC, templates

PATH = "/signin"
WRONG = "That is not this server's token. `kgserver serve` prints the link."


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

    def sign_in(self, request: Request, sent: bytes) -> Response:
        """Takes `token=...` from a link or a form, and leads on to an address that no longer shows it."""
        given = parse_qs(sent.decode(errors="replace")).get("token", [""])[0].strip()
        if not _same(given, self._secret):
            if "text/html" in request.headers.get("accept", ""):
                return page(401, WRONG)
            raise UnauthorizedError(WRONG)
        response = RedirectResponse(quote(request.scope.get("root_path", "")) + _way_back(request), 303)
        secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
        response.set_cookie(self._cookie, self._proof, httponly=True, samesite="lax", secure=secure)
        return response


def page(status: int, error: str = "") -> Response:
    """The form, or another refusal. It carries its own style, as its reader may fetch nothing else."""
    style = (STATIC / "frame.css").read_text("utf-8")
    digest = b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; form-action 'self'"
    asks = status in (200, 401)
    html = templates().get_template("signin.html").render(style=style, error=error, asks=asks)
    return HTMLResponse(html, status, {"WWW-Authenticate": "Bearer", "Content-Security-Policy": policy})


def _way_back(request: Request) -> str:
    """The page of ours that held the form."""
    ours = re.fullmatch(r"https?://[^/]+(/\w[!-~]*|/\?[!-~]*)", request.headers.get("referer", ""))
    back = ours[1] if ours and request.method == "POST" else "/"
    return "/" if back.startswith(PATH) or "token=" in back else back


def _same(given: str, secret: str) -> bool:
    return bool(given) and hmac.compare_digest(given.encode(), secret.encode())
