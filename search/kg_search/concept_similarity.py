"""Comparing two concepts, or two sets of them, by measures that the user names."""

from dataclasses import dataclass

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_ontologies.arrays import Floats, Ints, Rows
from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.measures import PAIR_MEASURES, SET_MEASURES, Measure, require
from kg_ontologies.ontology import Concept, Ontology
from kg_ontologies.perimeter import perimeter_scores
from kg_search.concepts import resolve

PAIRS = (*PAIR_MEASURES, "proximity")
SETS = (*SET_MEASURES, "perimeter")
LARGEST_SET = 100


@dataclass(frozen=True)
class Method:
    measure: str = "lin"
    """Of a pair: lin, resnik, tversky or proximity."""
    ic: str = "seco"
    """The information content: seco, zhou, sanchez, ancestors or resnik."""
    sets: str = "bma"
    """bma, jaccard or perimeter. Only bma builds on the pair measure."""
    alpha: float = 1.0
    beta: float = 1.0
    """Tversky's weights of what only `a` has, and of what only `b` has."""


@dataclass(frozen=True)
class Paired(Concept):
    ic: float
    nearest: Concept
    """In the other set."""
    score: float
    ancestor: Concept | None
    """The most informative one that the two share."""


@dataclass(frozen=True)
class Similarity:
    score: float
    ontology: str
    method: Method
    a: list[Paired]
    b: list[Paired]
    matrix: list[list[float]]
    """The pair measure, with a row for each of `a` and a column for each of `b`."""


def compare_concepts(
    snapshot: Snapshot, a: list[str], b: list[str], name: str | None, method: Method
) -> Similarity:
    _check(a, b, method)
    ontology, _ = resolve(snapshot, a[0], name)
    theme = snapshot.themes[ontology.name]
    ours, theirs = (_concepts(snapshot, ontology, references) for references in (a, b))
    documents = theme.mentioned(snapshot.numbers) if method.ic == "resnik" else None
    pair = method.measure if method.measure in PAIR_MEASURES else "lin"
    measure = Measure(ontology, pair, method.ic, documents, method.alpha, method.beta)
    if method.measure == "proximity":
        matrix = np.array([theme.proximity.to(concept, theirs) for concept in ours.tolist()])
    else:
        matrix = measure.matrix(ours, theirs)
    if method.sets == "bma":
        score = (matrix.max(axis=1).mean() + matrix.max(axis=0).mean()) / 2
    elif method.sets == "perimeter":
        score = perimeter_scores(ontology, ours, Rows.of([theirs]))[0]
    else:
        score = measure.sets(ours, Rows.of([theirs]), method.sets)[0]
    evidence = _paired(measure, ours, theirs, matrix), _paired(measure, theirs, ours, matrix.T)
    return Similarity(float(score), ontology.name, method, *evidence, matrix.tolist())


def _check(a: list[str], b: list[str], method: Method) -> None:
    if not a or not b:
        raise InputError("A set is empty. Give at least one concept on each side.")
    if max(len(a), len(b)) > LARGEST_SET:
        raise TooLargeError(f"A set has over {LARGEST_SET} concepts. Compare smaller ones.")
    require("pair", method.measure, PAIRS)
    require("set", method.sets, SETS)
    if not (0 <= method.alpha <= 1000 and 0 <= method.beta <= 1000):
        raise InputError("Give an alpha and a beta from 0 to 1,000.")


def _concepts(snapshot: Snapshot, ontology: Ontology, references: list[str]) -> Ints:
    """Each once, and a successor in place of a deprecated one."""
    concepts = {}
    for reference in references:
        concept = ontology.successors[resolve(snapshot, reference, ontology.name)[1]]
        if concept < 0:
            raise InputError(f"{reference} is deprecated and has no successor. Leave it out.")
        concepts[concept] = True
    return np.fromiter(concepts, np.int32)


def _paired(measure: Measure, ours: Ints, theirs: Ints, matrix: Floats) -> list[Paired]:
    ontology, paired = measure.ontology, []
    for concept, scores in zip(ours.tolist(), matrix, strict=True):
        nearest = theirs[scores.argmax()]
        shared = np.intersect1d(ontology.ancestors.row(concept), ontology.ancestors.row(nearest))
        best = max(shared, key=lambda above: (measure.ic[above], ontology.depths[above]), default=None)
        paired.append(
            Paired(
                **vars(ontology.concept(concept)),
                ic=float(measure.ic[concept]),
                nearest=ontology.concept(nearest),
                score=float(scores.max()),
                ancestor=None if best is None else ontology.concept(best),
            )
        )
    return paired
