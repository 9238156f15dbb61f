"""The one table of settings. Each is a keyword of `Collection`, a flag, and a `KGSERVER_*` variable."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from kg_ontologies.errors import InputError

T = TypeVar("T")


def setting(default: T, help: str, serving: bool = False, **bounds: float) -> T:
    """`serving` marks one that only a server reads. `bounds` are pydantic's `gt`, `ge` and `le`."""
    return field(default=default, metadata={"help": help, "serving": serving, **bounds})


@dataclass(frozen=True)
class Settings:
    data: Path = setting(Path("kgserver-data"), "The collection's folder.")
    language: str | None = setting(None, "A new collection's language: en (default), fr, de or es.")
    embedding_model: str = setting(
        "Xenova/all-MiniLM-L6-v2", "The sentence encoder: a name on the Hugging Face hub, a folder, or none."
    )
    spacy_pipeline: str | None = setting(None, "A trained spaCy pipeline to find concepts with.")
    scheduler: str | None = setting(None, "A Dask scheduler for concepts and vectors, as tcp://HOST:8786.")
    index_url: str | None = setting(None, "An OpenSearch cluster to hold the index, as https://HOST:9200.")
    index_user: str | None = setting(None, "The user's name on that cluster.")
    index_password: str | None = setting(None, "That user's password.")
    index_ca: Path | None = setting(None, "The certificate of the authority that signed that cluster's.")
    lock_timeout: float = setting(120.0, "Seconds to wait for another command that has the folder.", ge=0)
    sparql_timeout: float = setting(30.0, "Seconds that a SPARQL query may take.", gt=0)
    sparql_memory_mb: int = setting(1024, "The memory that a SPARQL query may take.", ge=64)
    sparql_max_result_mb: float = setting(64.0, "The size of the largest SPARQL result.", gt=0)
    sparql_service_hosts: tuple[str, ...] = setting((), "The hosts that SERVICE may reach.")
    sparql_workers: int = setting(4, "How many SPARQL queries run at once.", True, ge=1)
    host: str = setting("127.0.0.1", "The address to listen on.", True)
    port: int = setting(8000, "The port to listen on; 0 takes a free one.", True, ge=0, le=65535)
    token: str | None = setting(None, "The token for writing. By default one is made and kept.", True)
    public_read: bool = setting(False, "Let anyone on the network read without the token.", True)
    allowed_origins: tuple[str, ...] = setting((), "The web origins whose pages may call the server.", True)
    allowed_hosts: tuple[str, ...] = setting((), "The host names to answer to, besides loopback.", True)
    max_body_mb: float = setting(32.0, "The size of the largest request.", True, gt=0)
    max_upload_mb: float = setting(512.0, "The size of the largest file sent with the token.", True, gt=0)
    max_batch: int = setting(10_000, "The most records in one request.", True, ge=1)

    @classmethod
    def load(cls, **given: Any) -> "Settings":
        """What is given wins over the environment. Lists may be written with commas."""
        from pydantic import TypeAdapter, ValidationError

        if unknown := given.keys() - {each.name for each in fields(cls)}:
            raise InputError(f"There is no setting {min(unknown)!r}. `kgserver serve --help` lists them.")
        values = {}
        for each in fields(cls):
            value = given.get(each.name)
            if value is None:
                value = os.environ.get(variable(each.name)) or None
            if isinstance(value, str) and isinstance(each.default, tuple):
                value = value.replace(",", " ").split()
            if value is not None:
                values[each.name] = value
        try:
            return TypeAdapter(cls).validate_python(values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0])
            raise InputError(
                f"{flag(name)} ({variable(name)}) is {fault['input']!r}. {fault['msg']}."
            ) from None


def variable(name: str) -> str:
    return f"KGSERVER_{name.upper()}"


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
