"""What routes ask for."""

from typing import Annotated

from fastapi import Depends, Request

from kgserver.collection.documents import Upload
from kgserver.collection.whole import Collection
from kgserver.http.bodies import files_of


async def _collection(request: Request) -> Collection:
    collection: Collection = request.app.state.collection
    return collection


async def _body(request: Request) -> bytes:
    return await request.body()


async def _uploads(request: Request, name: str = "upload") -> list[Upload]:
    """Each file of a multipart form, or the body under this name."""
    return [Upload(own or name, content) for own, _, content in await files_of(request)]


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
