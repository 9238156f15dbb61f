"""What routes ask for."""

from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import UploadFile

from kg_ontologies.errors import InputError
from kgserver.collection.documents import Upload
from kgserver.collection.whole import Collection


async def _collection(request: Request) -> Collection:
    collection: Collection = request.app.state.collection
    return collection


async def _body(request: Request) -> bytes:
    return await request.body()


async def _uploads(request: Request, name: str = "upload") -> list[Upload]:
    """Each file of a multipart form, or the body under this name."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return [Upload(name, await request.body())]
    async with request.form() as form:
        files = [part for _, part in form.multi_items() if isinstance(part, UploadFile)]
        if not files:
            raise InputError("The form has no file. Attach one, or send the file as the body.")
        return [Upload(file.filename or name, await file.read()) for file in files]


Served = Annotated[Collection, Depends(_collection)]
RawBody = Annotated[bytes, Depends(_body)]
Uploads = Annotated[list[Upload], Depends(_uploads)]

FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
"""The `openapi_extra` of a route that takes a file as its `RawBody` or `Uploads`."""
