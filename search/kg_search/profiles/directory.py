"""A task's instances: finding them, and showing them. In here an instance is its id in the ledger."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import TypeVar, cast

from kg_indexing.index.queries import Phrase
from kg_indexing.iris import DOCUMENT, document_id, document_iri
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import literal
from kg_indexing.tasks.countries import country_called
from kg_indexing.tasks.facts import NAME, TYPE
from kg_indexing.tasks.ledger import AMONG, Ledger
from kg_indexing.tasks.mapping import TaskClass
from kg_indexing.tasks.names import read_name, read_orcid, words
from kg_indexing.tasks.researchers import RESEARCHER
from kg_ontologies.errors import InputError, NotFoundError
from kg_ontologies.statements import local_name
from kg_search.profiles.results import Article, Instance, Instances, Tie

ARTICLES_SHOWN = 3
KEPT = 1000
"""How much of the list of a whole class is kept ready."""

T = TypeVar("T")


class Directory:
    def __init__(self, ledger: Ledger, snapshot: Snapshot) -> None:
        self.ledger, self.snapshot, self.task = ledger, snapshot, ledger.task
        self.type, self.name = ledger.id(TYPE), ledger.id(NAME)

    @cached_property
    def _classes(self) -> dict[int, TaskClass]:
        return {self.id(kind.iri): kind for kind in self.task.classes}

    def id(self, iri: str) -> int:
        return self.ledger.id(f"<{iri}>".encode(errors="replace").decode())

    def kind(self, reference: str) -> TaskClass:
        """By IRI, local name or label."""
        for kind in self.task.classes:
            if reference.casefold() in map(str.casefold, (kind.iri, local_name(kind.iri), kind.label)):
                return kind
        known = ", ".join(kind.label for kind in self.task.classes)
        raise NotFoundError(f"The task {self.task.name} has no class {reference!r}. Choose one of: {known}.")

    def kind_of(self, instance: int) -> TaskClass | None:
        query = "SELECT 1 FROM facts WHERE (s, p, o) = (?, ?, ?) LIMIT 1"
        return next(
            (k for id, k in self._classes.items() if self.ledger.rows(query, instance, self.type, id)), None
        )

    def count(self, kind: TaskClass) -> int:
        query = "SELECT count(DISTINCT s) FROM facts WHERE o = ? AND p = ?"
        return self._kept(
            "count", kind, lambda: int(self.ledger.column(query, self.id(kind.iri), self.type)[0])
        )

    def _kept(self, name: str, kind: TaskClass, tally: Callable[[], T]) -> T:
        if (name, kind.iri) not in self.ledger.tallies:
            self.ledger.tallies[name, kind.iri] = tally()
        return cast(T, self.ledger.tallies[name, kind.iri])

    def documents(self, instances: Sequence[int]) -> list[int]:
        query = f"SELECT DISTINCT number FROM facts WHERE s {AMONG} AND p = ? ORDER BY number"
        return self.ledger.column(query, list(instances), self.type)

    def appearing(self, kind: TaskClass, numbers: Sequence[int]) -> dict[int, list[int]]:
        """The instances of a class in these documents, each with those in which it appears."""
        query = "SELECT s, number FROM json_each(?) CROSS JOIN facts ON number = value AND p = ? AND o = ?"
        found = defaultdict(list)
        for instance, number in self.ledger.rows(query, list(numbers), self.type, self.id(kind.iri)):
            found[instance].append(number)
        return found

    def names(self, instances: Iterable[int]) -> list[str]:
        ids = self.ledger.column(f"SELECT o FROM facts WHERE s {AMONG} AND p = ?", list(instances), self.name)
        return [json.loads(text) for text in self.ledger.texts(ids).values()]

    def bearers(self, names: Iterable[str]) -> set[int]:
        """Those who sign in a way that fits one of these names."""
        families = defaultdict(list)
        for name in set(map(read_name, names)):
            families[name.family].append(name)
        query = f"SELECT id, family, text FROM names JOIN terms USING (id) WHERE family {AMONG}"
        alike = [
            (id, family, read_name(json.loads(text)))
            for id, family, text in self.ledger.rows(query, list(families))
        ]
        return self._named([id for id, family, name in alike if any(map(name.fits, families[family]))])

    def _named(self, names: list[int]) -> set[int]:
        return set(self.ledger.column(f"SELECT s FROM facts WHERE o {AMONG} AND p = ?", names, self.name))

    def find(self, kind: TaskClass, text: str, limit: int, offset: int) -> Instances:
        """Those with most documents first."""
        text, end = text.encode(errors="replace").decode(), offset + limit
        if text.strip() or end > KEPT:
            total, best = self._ranked(kind, text, end)
        else:
            total, best = self._kept("ranked", kind, lambda: self._ranked(kind, "", KEPT))
        return Instances(total, [self.describe(each, kind) for each in best[offset:end]])

    def _ranked(self, kind: TaskClass, text: str, limit: int) -> tuple[int, list[int]]:
        among, chosen = (f"AND s {AMONG}", [sorted(self._matching(kind, text))]) if text.strip() else ("", [])
        query = f"SELECT s, count(*) FROM facts WHERE o = ? AND p = ? {among} GROUP BY s"
        counts = dict(self.ledger.rows(query, self.id(kind.iri), self.type, *chosen))
        return len(counts), self._best(counts, limit)

    def _best(self, scores: Mapping[int, float], limit: int) -> list[int]:
        """Ties go by IRI."""
        least = min(sorted(scores.values(), reverse=True)[:limit], default=inf)
        iris = self.ledger.texts(each for each, score in scores.items() if score >= least)
        return sorted(iris, key=lambda each: (-scores[each], iris[each]))[:limit]

    def _matching(self, kind: TaskClass, text: str) -> set[int]:
        """Each word starts a word of a name. People match in any spelling, documents by title."""
        starts = [f" {word}" for word in words(text)] or ["?"]
        query = """SELECT id FROM names WHERE instr(words, ?)
                   AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(words, value))"""
        found = self._named(self.ledger.column(query, max(starts, key=len), starts))
        if kind.reading == "person":
            found |= self.bearers([text]) | {self.id(RESEARCHER + read_orcid(text))}
        if kind.reading == "country" and (country := country_called(text)):
            found |= self._named([self.ledger.id(literal(country.name))])
        if kind.reading == "document" and (terms := self.snapshot.index.words(text)):
            hits = self.snapshot.index.search(Phrase("title", terms), self.snapshot.size)
            found |= {self.id(document_iri(each.id or "")) for each in self.snapshot.stream(hits.numbers)}
        return found | {self.id(text), self.id(document_iri(text))}

    def resolve(self, reference: str, kind: TaskClass | None) -> tuple[int, TaskClass]:
        """The one instance that has this IRI, or else this name."""
        if (own := self.kind_of(self.id(reference))) and kind in (None, own):
            return self.id(reference), own
        kinds = [kind] if kind else self.task.classes
        found = [
            (each, k)
            for k in kinds
            for each in self.find(k, reference, 100, 0).instances
            if reference.strip()
        ]
        found = [(each, k) for each, k in found if _is_called(each, k, reference)] or found
        if not found:
            raise NotFoundError(
                f"The task {self.task.name} has nothing called {reference!r}. Look its name up."
            )
        if len(found) > 1:
            listed = "; ".join(f"{each.label}, in {each.documents}: {each.iri}" for each, _ in found[:10])
            raise InputError(f"Several are called {reference!r}. Give the IRI of one, such as {listed}")
        return self.id(found[0][0].iri), found[0][1]

    def describe(self, instance: int, kind: TaskClass) -> Instance:
        iri = self.ledger.texts([instance])[instance][1:-1]
        query = "SELECT o, count(*) FROM facts WHERE s = ? AND p = ? GROUP BY o"
        counts = dict(self.ledger.rows(query, instance, self.name))
        uses = {json.loads(text): counts[id] for id, text in self.ledger.texts(counts).items()}
        # A person is shown by the fullest name, and anything else by the commonest.
        fullness = {name: len("".join(words(name))) if kind.reading == "person" else 0 for name in uses}
        names = sorted(uses, key=lambda name: (-fullness[name], -uses[name], name))
        documents = max((n for _, n in self.ledger.rows(query, instance, self.type)), default=0)
        if iri.startswith(DOCUMENT):
            number = self.snapshot.find(document_id(iri))
            names = [] if number is None else [self.snapshot.records([number])[0].title]
        return Instance(iri, next(filter(None, names), document_id(iri)), kind.label, documents, names)

    def articles(self, numbers: Sequence[int]) -> list[Article]:
        return [
            Article(record.id or "", record.title, record.year) for record in self.snapshot.records(numbers)
        ]

    def ties(
        self, kind: TaskClass, shares: Mapping[int, list[int]], weights: Mapping[int, float], limit: int
    ) -> list[Tie]:
        """The instances whose share of documents weighs most."""
        scores = {each: round(sum(map(weights.__getitem__, numbers)), 6) for each, numbers in shares.items()}
        ties = []
        for each in self._best(scores, limit):
            articles = self.articles(sorted(shares[each], key=lambda n: (-weights[n], n))[:ARTICLES_SHOWN])
            own = vars(self.describe(each, kind))
            ties.append(Tie(**own, score=scores[each], shared=len(shares[each]), articles=articles))
        return ties


def _is_called(instance: Instance, kind: TaskClass, name: str) -> bool:
    """By the whole of a name, and not only by its start."""
    if kind.reading == "person":
        return any(map(read_name(name).fits, map(read_name, instance.names)))
    if kind.reading == "country" and (country := country_called(name)):
        return country.name in instance.names
    return words(name) in map(words, instance.names)
