"""What every part of `Collection` stands on: the open folder, or the server that holds it."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial, wraps
from os import PathLike
from typing import Any, Self, TypeAlias, TypeVar, cast

from kg_indexing.corpus import Corpus
from kg_indexing.folder import Folder
from kg_indexing.index.engine import Remote
from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record, Skipped, parse_record
from kg_indexing.scheduler import Scheduler
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Embeddings
from kg_ontologies.errors import InputError, StorageError, UnavailableError
from kgserver.collection.remote import Server
from kgserver.settings import Settings

Method = TypeVar("Method", bound=Callable[..., Any])
RecordLike: TypeAlias = Record | dict[str, Any] | str
"""A record, its fields, or just an abstract."""


class Base:
    def __init__(
        self, data: str | PathLike[str] | None = None, *, progress: Progress = silent, **settings: Any
    ) -> None:
        self.settings = Settings.load(data=data, **settings)
        self.folder = Folder(self.settings.data)
        self._embeddings = Embeddings(self.settings.embedding_model, self.folder.vectors)
        self._corpus: Corpus | None = None
        self._server: Server | None = None
        try:
            with ExitStack() as closing:
                if address := self.folder.claim(self.settings.lock_timeout):
                    self._server = Server(address)
                    closing.callback(self._server.close)
                else:
                    closing.callback(self.folder.release)
                    language, pipeline = self.settings.language, self.settings.spacy_pipeline
                    self._corpus = Corpus(self.folder, language, pipeline, progress, *self._clusters(closing))
                    closing.callback(self._corpus.close)
                self._closing = closing.pop_all()
                """A part registers here what it has to close."""
        except OSError as error:
            raise StorageError(
                f"The collection in {self.folder.path} cannot be opened: {error}. Check the folder's"
                " permissions and free space, or restore a backup."
            ) from error

    def _clusters(self, closing: ExitStack) -> tuple[Scheduler | None, Remote | None]:
        settings, scheduler, remote = self.settings, None, None
        if settings.scheduler:
            scheduler = Scheduler(settings.scheduler)
            closing.callback(scheduler.close)
        if settings.index_url:
            from kg_indexing.index import cluster, opensearch

            login = settings.index_user, settings.index_password, settings.index_ca
            connection = cluster.Cluster(settings.index_url, *login)
            closing.callback(connection.close)
            remote = partial(opensearch.Index, connection, self.folder)
        return scheduler, remote

    def close(self) -> None:
        self._closing.close()
        self._corpus = self._server = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def corpus(self) -> Corpus:
        if self._server:
            raise UnavailableError(f"The server at {self._server.url} holds this collection. Stop it first.")
        if not self._corpus:
            raise UnavailableError("This collection was closed. Open it again.")
        return self._corpus

    @property
    def snapshot(self) -> Snapshot:
        """Take it once in a call: the next one may be newer."""
        return self.corpus.snapshot

    def _complete(self, progress: Progress) -> None:
        """The slow work that follows writes. A part adds its own, and calls `super()`."""
        self._embeddings.follow(lambda: self.snapshot, progress, self.corpus.scheduler)


def served(method: Method) -> Method:
    """Runs the method where the collection is: here, or in the server that holds the folder."""

    @wraps(method)
    def call(self: Base, *args: Any, **kwargs: Any) -> Any:
        return self._server.call(method, *args, **kwargs) if self._server else method(self, *args, **kwargs)

    call.served = method  # type: ignore[attr-defined]
    return cast(Method, call)


def as_record(record: RecordLike) -> Record:
    parsed = parse_record({"abstract": record} if isinstance(record, str) else record, 0)
    if isinstance(parsed, Skipped):
        raise InputError(f"The record cannot be read: {parsed.reason}.")
    return parsed
