"""A request's body, read within limits on its size, its expansion and its nesting."""

import gzip
import io
import re
import zlib
from array import array
from itertools import accumulate

from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive

from kg_ontologies.errors import InputError, TooLargeError
from kgserver.settings import Settings

FORM = "application/x-www-form-urlencoded"
MAX_NESTING = 64

_NEVER_FILES = {"", "application/json", "application/sparql-query", FORM}
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


async def read_body(request: Request, settings: Settings, may_upload: bool) -> bytes:
    """Only a file from a holder of the token gets the larger limit."""
    kind = media_type(request.headers.get("content-type"))
    setting = "max_upload_mb" if may_upload and kind not in _NEVER_FILES else "max_body_mb"
    megabytes = getattr(settings, setting)
    limit = int(megabytes * 2**20)

    def check(size: int) -> None:
        if size > limit:
            raise TooLargeError(
                f"The request's body is over {megabytes} MB. Send less at once, or raise {setting}."
            )

    declared = request.headers.get("content-length", "")
    check(int(declared) if declared.isdecimal() else 0)
    buffer = io.BytesIO()
    async for chunk in request.stream():
        buffer.write(chunk)
        check(buffer.tell())
    body = buffer.getvalue()

    encoding = request.headers.get("content-encoding", "identity").lower()
    if encoding == "gzip":
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"The body is not the gzip that Content-Encoding says: {error}.") from None
        check(len(body))
    elif encoding != "identity":
        raise HTTPException(415, "The only Content-Encoding taken is gzip.")

    if (not kind or kind.endswith("json")) and nesting(body) > MAX_NESTING:
        raise InputError(f"The JSON nests more than {MAX_NESTING} levels deep. Flatten it.")
    return body


async def files_of(request: Request) -> list[tuple[str | None, str, bytes]]:
    """The name, media type and content of each file of a multipart form, or else of the body."""
    kind = media_type(request.headers.get("content-type"))
    if kind != "multipart/form-data":
        return [(None, kind, await request.body())]
    async with request.form() as form:
        files = [part for _, part in form.multi_items() if isinstance(part, UploadFile)]
        if not files:
            raise InputError("The form has no file. Attach one, or send the file as the body.")
        return [(file.filename, media_type(file.content_type), await file.read()) for file in files]


def nesting(json: bytes) -> int:
    steps = _JSON_STRING.sub(b"", json).translate(_DEPTH_STEPS, _ALL_BUT_BRACKETS)
    return max(accumulate(array("b", steps)), default=0)


def replay(body: bytes, receive: Receive) -> Receive:
    """Hands a body that was already read to the next layer."""
    pending: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return pending.pop() if pending else await receive()

    return again
