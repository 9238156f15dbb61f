"""Who may read and who may write. docs/security.md gives the rules as a table."""

import re
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address

from fastapi import Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg_ontologies.errors import ForbiddenError, KgError, UnauthorizedError
from kgserver.http import signin
from kgserver.http.bodies import read_body, replay
from kgserver.http.problems import problem
from kgserver.settings import Settings

PROBES = ("/health", "/ready")
HOW_TO_SEND_TOKEN = "Send `Authorization: Bearer TOKEN`, or open the link that `kgserver serve` printed."

_FORWARDING = re.compile(rb"forwarded|via|x-forwarded-.*|x-real-ip|.*-(client|connecting)-ip")
_SAFE_METHODS = ("GET", "HEAD")


def signed_in(request: Request) -> bool:
    """Whether `Guard` saw the token. With no guard in front, nobody is signed in."""
    return bool(request.scope.get("kgserver.signed_in"))


async def writer(request: Request) -> None:
    """Every route that writes declares `dependencies=[Depends(writer)]`."""
    if not signed_in(request):
        raise UnauthorizedError(f"Writing needs the token. {HOW_TO_SEND_TOKEN}")


class Guard:
    """Checks a request's origin, host, token and body before any route sees it."""

    def __init__(self, app: ASGIApp, settings: Settings, token: str) -> None:
        self.app = app
        self._settings = settings
        self._token = signin.Token(token)
        self._origins = {origin.lower().rstrip("/") for origin in settings.allowed_origins}
        self._hosts = {_host_name(host) for host in settings.allowed_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        request = Request(scope, receive)
        headers = self._reply_headers(request)

        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                ours = [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
                theirs = [h for h in message.get("headers", ()) if not h[0].startswith(b"access-control-")]
                message["headers"] = theirs + ours
            await send(message)

        try:
            app, receive = await self._admit(request, shared="access-control-allow-origin" in headers)
        except KgError as error:
            app = _refusal(request, error.status, str(error))
        except HTTPException as error:
            app = _refusal(request, error.status_code, error.detail)
        except ClientDisconnect:
            return None
        return await app(scope, receive, reply)

    def _reply_headers(self, request: Request) -> dict[str, str]:
        headers = {"x-content-type-options": "nosniff", "vary": "Origin"}
        if f"{_path(request)}/".startswith("/reconcile/"):
            return headers | {"access-control-allow-origin": "*"} | _preflight_headers(request)
        origin = request.headers.get("origin")
        if origin and (origin.lower() in self._origins or "*" in self._origins):
            headers |= {"access-control-allow-origin": origin} | _preflight_headers(request)
        return headers | {"x-frame-options": "SAMEORIGIN"}

    async def _admit(self, request: Request, shared: bool) -> tuple[ASGIApp, Receive]:
        """Who answers the request: the application, or a reply made here."""
        path, receive = _path(request), request.receive
        if path in PROBES and request.method in _SAFE_METHODS:
            return self.app, receive
        foreign = _from_another_origin(request)
        if foreign and not shared:
            raise ForbiddenError(
                "A page of another origin sent this request. To let it, add its origin to allowed_origins."
            )
        if shared and _preflight_headers(request):
            return Response(status_code=204), receive
        if path == "/" and "token" in request.query_params:
            return self._token.sign_in(request, request.scope["query_string"]), receive
        if path == signin.PATH:
            if request.method != "POST":
                return signin.page(200), receive
            return self._token.sign_in(request, await read_body(request, self._settings, False)), receive

        # A browser names the origin of whatever is not a GET, so a cookie without one proves nothing.
        ours = not foreign and (request.method in _SAFE_METHODS or "origin" in request.headers)
        trusted = self._token.in_header(request) or (ours and self._token.in_cookie(request))
        request.scope["kgserver.signed_in"] = trusted
        if not trusted:
            self._check_stranger(request)
        body = b"" if request.method in _SAFE_METHODS else await read_body(request, self._settings, trusted)
        return self.app, replay(body, receive)

    def _check_stranger(self, request: Request) -> None:
        """Reading with no token. The Host check stops a page that points its own name at this server."""
        host = _host_name(request.headers.get("host", "localhost"))
        forwarded = any(_FORWARDING.fullmatch(name) for name, _ in request.scope["headers"])
        local = _is_loopback(self._settings.host) and not forwarded
        known = _is_loopback(host) or host in self._hosts or "*" in self._hosts
        if not known and (local or self._hosts):
            raise ForbiddenError(
                f"This server does not answer to {host!r}. Add that to allowed_hosts, or send the token."
            )
        if not (self._settings.public_read or (local and _is_loopback(host))):
            raise UnauthorizedError(
                f"Reading over a network needs the token, unless public_read is set. {HOW_TO_SEND_TOKEN}"
            )


def _refusal(request: Request, status: int, detail: str) -> Response:
    """A page for a browser, which names its origin in whatever is not a GET."""
    visiting = request.method == "GET"
    if "text/html" not in request.headers.get("accept", "") or not (visiting or "origin" in request.headers):
        return problem(status, detail)
    return signin.page(status, "" if visiting and status == 401 else detail)


def _path(request: Request) -> str:
    return str(request.scope["path"]).removeprefix(request.scope.get("root_path", ""))


def _from_another_origin(request: Request) -> bool:
    headers = request.headers
    site = headers.get("sec-fetch-site")
    if site == "same-origin":
        return False
    if "origin" in headers:
        ours = (headers.get("host"), headers.get("x-forwarded-host"))
        return site not in (None, "none") or headers["origin"].partition("://")[2] not in ours
    # Scripts and images are fetched with no Origin. Following a link here is fine.
    return site not in (None, "none") and headers.get("sec-fetch-dest") != "document"


def _preflight_headers(request: Request) -> dict[str, str]:
    if request.method != "OPTIONS" or "access-control-request-method" not in request.headers:
        return {}
    return {
        "access-control-allow-methods": "GET, HEAD, POST, PUT, PATCH, DELETE",
        "access-control-allow-headers": request.headers.get("access-control-request-headers", ""),
        "access-control-allow-private-network": "true",
        "access-control-max-age": "600",
    }


def _host_name(host: str) -> str:
    return re.sub(r":\d*$", "", host).strip("[]").lower()


@lru_cache(maxsize=64)
def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
