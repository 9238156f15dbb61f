"""What all pages share: security headers, the JSON twin, and errors as pages."""

from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from pydantic_core import to_json

from kg_indexing.spreadsheets import FOR_EXCEL
from kg_ontologies.errors import KgError
from kgserver.http.access import signed_in
from kgserver.web.links import Here
from kgserver.web.templating import templates

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)
HEADERS = {"content-security-policy": POLICY, "referrer-policy": "same-origin", "cache-control": "no-store"}

Offset = Annotated[int, Query(ge=0, le=10**9)]


def here(request: Request) -> Here:
    return Here(request.scope["path"], request.query_params)


def page(request: Request, template: str, result: object, /, **context: Any) -> Response:
    """Shows a result, or with `format=json` gives it as it is."""
    if request.query_params.get("format") == "json":
        return Response(to_json(result, inf_nan_mode="null"), 200, HEADERS, "application/json")
    context |= {"result": result, "here": here(request), "signed_in": signed_in(request)}
    return HTMLResponse(templates().get_template(template).render(context), 200, HEADERS)


def waiting(request: Request, section: str) -> Response | None:
    """For a view that may be slow. A browser first gets a page that shows progress, and asks again."""
    again = "x-in-place" in request.headers or {"now", "format"} & request.query_params.keys()
    if again or "text/html" not in request.headers.get("accept", ""):
        return None
    return page(request, "waiting.html", None, section=section)


def error_page(request: Request, status: int, detail: str) -> Response:
    problem = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    response = page(request, "error.html", problem)
    response.status_code = status
    return response


def download(content: str | bytes, filename: str, media_type: str) -> Response:
    if media_type == "text/csv" and isinstance(content, str):
        content = FOR_EXCEL + content
    return Response(content, headers=attachment(filename), media_type=media_type)


def attachment(filename: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{filename}"', "cache-control": "no-store"}


def see(address: str) -> Response:
    return RedirectResponse(address, HTTPStatus.SEE_OTHER)


class _Page(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await handler(request)
            except KgError as error:
                return error_page(request, error.status, str(error))
            except RequestValidationError as error:
                fault = error.errors()[0]
                return error_page(request, 400, f"{fault['loc'][-1]}: {fault['msg']}. Check the address.")

        return handle


def pages() -> APIRouter:
    """A router whose refusals are pages too."""
    return APIRouter(route_class=_Page, include_in_schema=False)
