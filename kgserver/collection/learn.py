"""An ontology learnt from the stored documents."""

from dataclasses import dataclass

import numpy as np

from kg_indexing.learning import Association, Unit
from kg_indexing.learning.thesaurus import Thesaurus
from kg_indexing.progress import Progress, silent
from kgserver.collection.base import served
from kgserver.collection.ontologies import Ontologies, check_name

MOST_TEXTS = 20_000


@dataclass(frozen=True)
class Learnt(Thesaurus):
    loaded: bool
    """Whether it is now an ontology of the collection."""
    notes: list[str]


class Learn(Ontologies):
    @served
    def learn(
        self,
        name: str = "learnt",
        *,
        load: bool | None = None,
        unit: Unit = "terms",
        association: Association = "pmi",
        max_concepts: int = 5000,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Learnt:
        """Learn a thesaurus, and propose the terms that each loaded ontology lacks.

        By default it is loaded only if no ontology is, so that it never replaces one that was edited.
        """
        from kg_indexing.learning.learner import learn
        from kg_indexing.learning.skos import thesaurus_turtle

        check_name(name)
        snapshot = self.snapshot
        load = not snapshot.themes if load is None else load
        numbers, notes = snapshot.numbers, []
        if len(numbers) > MOST_TEXTS:
            numbers = numbers[np.linspace(0, len(numbers) - 1, MOST_TEXTS, dtype=int)]
            notes.append(f"It was learnt from an even sample of the {snapshot.size:,} documents.")
        staying = [theme for other, theme in snapshot.themes.items() if not (load and other == name)]
        mentioned = {theme.lexicon: theme.mentioned(numbers) for theme in staying}
        progress("Learning", 0, 1)
        records = snapshot.stream(numbers)
        thesaurus = learn(records, snapshot.language, name, unit, association, max_concepts, seed, mentioned)
        if load:
            self.add_ontology(
                thesaurus_turtle(thesaurus).encode(), name, filename=f"{name}.ttl", progress=progress
            )
        return Learnt(**vars(thesaurus), loaded=load, notes=notes)
