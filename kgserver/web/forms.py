"""A posted form, held in memory: a confidential file never reaches a temporary folder."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from kg_ontologies.errors import InputError
from kgserver.collection.documents import Upload, column_map
from kgserver.http.bodies import media_type


@dataclass(frozen=True)
class Form:
    fields: dict[str, str]
    files: list[Upload]

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    @property
    def columns(self) -> dict[str, str]:
        return column_map(filter(str.strip, self["columns"].splitlines()))


async def _form(request: Request) -> Form:
    if media_type(request.headers.get("content-type")) != "multipart/form-data":
        return Form({name: str(value) for name, value in (await request.form()).items()}, [])
    size = len(await request.body())
    parser = MultiPartParser(request.headers, request.stream(), max_files=10_000, max_part_size=size)
    parser.spool_max_size = size
    try:
        parts = await parser.parse()
    except MultiPartException as error:
        raise InputError(f"The form cannot be read. {error.message}") from None
    files = [part for _, part in parts.multi_items() if isinstance(part, UploadFile)]
    uploads = [Upload(file.filename, await file.read()) for file in files if file.filename]
    await parts.close()
    return Form({name: part for name, part in parts.items() if isinstance(part, str)}, uploads)


Posted = Annotated[Form, Depends(_form)]
