"""Who works on what: the task ontologies, their instances, and questions that cross them with the themes."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Literal

import pyoxigraph as ox

from kg_indexing.tasks.mapping import MONITORING
from kg_indexing.tasks.shelf import Shelf
from kg_ontologies.namespaces import PREFIXES
from kg_search.concepts import resolve
from kg_search.paging import check_page
from kg_search.profiles.directory import Directory
from kg_search.profiles.profile import describe_task, profile
from kg_search.profiles.reach import reaches
from kg_search.profiles.results import Experts, Instances, Profile, Reviewers, TaskInfo, Trend
from kg_search.profiles.reviewers import reviewers
from kg_search.profiles.topics import experts, trend
from kg_search.sparql.messages import Query
from kgserver.collection.base import RecordLike, as_record, served
from kgserver.collection.ontologies import check_name, fetch
from kgserver.collection.search import Search
from kgserver.collection.upkeep import Export, Upkeep


class People(Search, Upkeep):
    """A `kind` is a class of the task, by label, local name or IRI."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self._corpus:
            self._shelf = Shelf(self._corpus)
            self._closing.callback(self._shelf.close)

    @served
    def instances(
        self,
        kind: str = "researcher",
        text: str = "",
        limit: int = 20,
        offset: int = 0,
        task: str = MONITORING,
    ) -> Instances:
        """All of a class, or all who bear a name. Those with most documents come first."""
        with self._directory(task, limit, offset) as directory:
            return directory.find(directory.kind(kind), text, limit, offset)

    @served
    def profile(
        self,
        instance: str,
        kind: str | None = None,
        ontology: str | None = None,
        limit: int = 20,
        task: str = MONITORING,
    ) -> Profile:
        """Interests, co-authors, relations and articles, by IRI or by a name that only one bears."""
        with self._directory(task, limit) as directory:
            found = directory.resolve(instance, directory.kind(kind) if kind else None)
            return profile(directory, *found, ontology, limit)

    @served
    def experts(
        self,
        concept: str,
        kind: str = "researcher",
        ontology: str | None = None,
        limit: int = 20,
        task: str = MONITORING,
    ) -> Experts:
        """The researchers, laboratories, countries or venues for a concept and those beneath it."""
        with self._directory(task, limit) as directory:
            return experts(
                directory, *resolve(directory.snapshot, concept, ontology), directory.kind(kind), limit
            )

    @served
    def trend(self, concept: str, ontology: str | None = None) -> Trend:
        """How many documents of each year have a concept or one beneath it."""
        snapshot = self.snapshot
        return trend(snapshot, *resolve(snapshot, concept, ontology))

    @served
    def reviewers(self, record: RecordLike, limit: int = 10) -> Reviewers:
        """Who could review a submission, leaving out its authors and their co-authors. Nothing is stored."""
        with self._directory(MONITORING, limit) as directory:
            return reviewers(directory, as_record(record), limit)

    @served
    def tasks(self) -> list[str]:
        return list(self._tasks.tasks)

    @served
    def task(self, name: str = MONITORING) -> TaskInfo:
        """A task ontology's classes and relations."""
        with self._directory(name) as directory:
            return describe_task(directory)

    @served
    def task_ontology(self, name: str = MONITORING) -> str:
        """With its mapping, as Turtle."""
        triples = sorted(
            (quad.triple for quad in self._tasks.definition(self._tasks.task(name).name)), key=str
        )
        return (ox.serialize(triples, format=ox.RdfFormat.TURTLE, prefixes=PREFIXES) or b"").decode()

    def add_task(self, name: str, *sources: str | PathLike[str] | bytes) -> TaskInfo:
        """Load or replace a task, from RDF files, URLs or contents that hold its ontology and its mapping."""
        return self._add_task(name, [each if isinstance(each, bytes) else fetch(each)[0] for each in sources])

    @served
    def _add_task(self, name: str, contents: Sequence[bytes]) -> TaskInfo:
        from kg_ontologies.sources import read_source

        check_name(name, "a task")
        base = f"urn:kgserver:task:{name}#"
        self._tasks.put(name, [quad for each in contents for quad in read_source(each, "task", base).triples])
        return self.task(name)

    @served
    def remove_task(self, name: str) -> None:
        self._tasks.put(self._tasks.task(name).name, None)

    def _tasks_awaited(self, query: Query) -> list[str]:
        """The tasks whose graphs are behind, and within this query's reach."""
        shelf = self._tasks
        return [task.name for task in shelf.behind() if reaches(query, task, task.name in shelf.stored)]

    def _write_tasks(self, names: Sequence[str]) -> None:
        for name in names:
            self._tasks.write(name)

    def write_task_graph(self, graph: str | None) -> None:
        """Nothing, unless this is a graph of a task that is behind."""
        self._write_tasks(self._tasks_awaited(Query("", default_graphs=(graph or "",))))

    @served
    def _stage(self, kind: Export | Literal["backup"], name: uuid.UUID) -> None:
        """A copy of the store holds no instance of a document that is gone."""
        if kind != "jsonl":
            self._write_tasks([task.name for task in self._tasks.behind() if task.name in self._tasks.stored])
        super()._stage(kind, name)

    @property
    def _tasks(self) -> Shelf:
        _ = self.corpus  # refuses, unless the collection is open in this process
        return self._shelf

    @contextmanager
    def _directory(self, task: str, limit: int = 0, offset: int = 0) -> Iterator[Directory]:
        check_page(limit, offset)
        with self._tasks.reading(task) as (ledger, snapshot):
            yield Directory(ledger, snapshot)
