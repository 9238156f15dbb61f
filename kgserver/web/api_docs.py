"""The OpenAPI description as a page."""

import json
from collections import defaultdict
from functools import lru_cache
from typing import Any

from fastapi import FastAPI, Request, Response
from markupsafe import Markup

from kgserver.web.frame import page, pages
from kgserver.web.templating import templates

router = pages()


@router.get("/docs")
def api_docs(request: Request) -> Response:
    return page(request, "api.html", request.app.openapi(), reference=_reference(request.app))


@lru_cache(maxsize=1)
def _reference(app: FastAPI) -> Markup:
    description = app.openapi()
    schemas, areas = description["components"]["schemas"], defaultdict(list)
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            areas[operation.get("tags", ["other"])[0]].append((method.upper(), path, operation))

    def example(schema: dict[str, Any]) -> str:
        return json.dumps(_example(schema, schemas), indent=2)

    template = templates().get_template("api_reference.html")
    return Markup(template.render(areas=areas, schemas=schemas, example=example))


def _example(schema: dict[str, Any], schemas: dict[str, Any]) -> object:
    """The least that a request's body needs, to be filled in."""
    if "$ref" in schema:
        return _example(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    if "anyOf" in schema:
        return _example(schema["anyOf"][0], schemas)
    if "properties" in schema:
        needed = [*schema.get("required", ()), "title", "abstract"]
        return {
            name: _example(each, schemas) for name, each in schema["properties"].items() if name in needed
        }
    if "items" in schema:
        return [_example(schema["items"], schemas)]
    return {"string": "", "integer": 0, "number": 0, "boolean": True}.get(schema.get("type", ""), {})
