"""Every error leaves the server as an RFC 9457 problem document."""

import json
import logging
import traceback
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg_ontologies.errors import KgError

FAULTS_SHOWN = 10

log = logging.getLogger(__name__)


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    response = Response(json.dumps(document), status, headers, "application/problem+json")
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def install(app: FastAPI) -> None:
    """Call this before adding other middleware, so that theirs sees these replies."""

    @app.exception_handler(KgError)
    async def refused(request: Request, error: KgError) -> Response:
        return problem(error.status, str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        faults = error.errors()
        if isinstance(error.body, bytes):  # FastAPI parses JSON only when the request says that it is
            return problem(422, "The body was not read as JSON. Send `Content-Type: application/json`.")
        lines = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in faults[:FAULTS_SHOWN]]
        if len(faults) > FAULTS_SHOWN:
            lines.append(f"and {len(faults) - FAULTS_SHOWN} more")
        return problem(422, "; ".join(lines))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        detail = {
            "Not Found": "There is no such route. /openapi.json lists them.",
            "Method Not Allowed": f"This route does not take {request.method}.",
        }.get(str(error.detail), str(error.detail))
        return problem(error.status_code, detail, error.headers)

    app.add_middleware(Unexpected)


class Unexpected:
    """Answers a fault of ours with a 500. Its message may quote an abstract, so only DEBUG logs that."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started = False

        async def watch(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self.app(scope, receive, watch)
        except ClientDisconnect:
            pass
        except Exception as error:
            kind = type(error).__name__
            log.error("Unexpected %s\n%s", kind, "".join(traceback.format_tb(error.__traceback__)))
            log.debug("Its message: %s", error)
            if not started:
                detail = f"The server failed with {kind}. Its log shows where: please report this."
                await problem(500, detail)(scope, receive, send)
