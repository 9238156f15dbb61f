"""What routes ask for."""

from typing import Annotated

from fastapi import Depends, Request

from kgserver.collection.whole import Collection


async def _collection(request: Request) -> Collection:
    collection: Collection = request.app.state.collection
    return collection


async def _body(request: Request) -> bytes:
    return await request.body()


Served = Annotated[Collection, Depends(_collection)]
RawBody = Annotated[bytes, Depends(_body)]

FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
"""The `openapi_extra` of a route that takes a file as its `RawBody`."""
