"""From texts to a thesaurus: terms or words, under topics that are communities of their sentence graph."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import get_args

from scipy import sparse

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.learning import Association, Unit
from kg_indexing.learning.hierarchy import Community, communities
from kg_indexing.learning.proposals import propose
from kg_indexing.learning.skos import concept_iri
from kg_indexing.learning.terms import Term, Terminology, find_terms, heads
from kg_indexing.learning.thesaurus import Collocation, Entry, Thesaurus
from kg_indexing.learning.words import Words, associations
from kg_indexing.phrases import plain_text
from kg_indexing.records import Record
from kg_ontologies.arrays import Rows
from kg_ontologies.errors import InputError

THRESHOLDS = {
    "terms": {"pmi": 3, "jaccard": 0.02, "dice": 0.04},
    "words": {"pmi": 5, "jaccard": 0.05, "dice": 0.1},
}
SMALLEST_TOPIC = {"terms": 8, "words": 3}
TOPIC_SHARE = 0.1
"""Of the concepts allowed, this many at least are left for the topics."""
BEST_COLLOCATIONS = 400
CENTRAL = 8
"""A topic is named by the commonest three of this many central terms, phrases before words."""


def learn(
    records: Iterable[Record],
    language: str,
    name: str = "learnt",
    unit: Unit = "terms",
    association: Association = "pmi",
    max_concepts: int = 5000,
    seed: int = 0,
    loaded: Mapping[Lexicon, Rows] | None = None,
) -> Thesaurus:
    """`loaded` has the ontologies to propose terms for, each with the concepts that the records mention."""
    for given, known in ((unit, get_args(Unit)), (association, get_args(Association))):
        if given not in known:
            raise InputError(f"Learning has no option {given!r}. Choose one of: {', '.join(known)}.")
    if max_concepts < 1 or not 0 <= seed < 2**32:
        raise InputError("Learning needs room for one concept at least, and a seed from 0 to 4294967295.")
    texts = list(map(plain_text, records))
    most = max_concepts - int(max_concepts * TOPIC_SHARE)
    least = max(2, round(len(texts) / (2000 if unit == "terms" else 1000)))
    together = max(2, (least + 1) // 2)
    bigrams: list[Collocation] = []
    trigrams: list[Collocation] = []
    if unit == "terms":
        found = find_terms(texts, language, least, most, seed)
    else:
        words = Words(texts, language, least)
        runs = words.collocations(together, seed)
        bigrams, trigrams = (
            [run for run in runs if run.text.count(" ") == n][:BEST_COLLOCATIONS] for n in (1, 2)
        )
        found = words.terminology([run.text for run in bigrams + trigrams][: most // 5], most)
    if not found.terms:
        raise InputError(
            f"No term recurs in the {len(texts):,} documents. Add more of them, and learn again."
        )
    graph = associations(found.sentences, association, THRESHOLDS[unit][association], together)
    tops = communities(graph, seed, SMALLEST_TOPIC[unit])
    topics, homes = _topics(tops, found, name, max_concepts - len(found.terms))
    terms = _entries(found.terms, homes, name, language)
    proposals = [
        proposal
        for lexicon, mentioned in (loaded or {}).items()
        for proposal in propose(terms, found.documents, lexicon, mentioned)
    ]
    return Thesaurus(name, language, len(texts), topics + terms, bigrams, trigrams, proposals)


def _topics(
    tops: list[Community], found: Terminology, name: str, most: int
) -> tuple[list[Entry], dict[str, str]]:
    """The `most` broadest topics, and the narrowest of them that holds each term."""
    topics: list[Entry] = []
    homes: dict[str, str] = {}
    taken: set[str] = set()
    columns = sparse.csc_array(found.documents)
    waiting = deque((top, f"topic_{i}", list[str]()) for i, top in enumerate(tops, 1))
    while waiting and len(topics) < most:
        community, key, broader = waiting.popleft()
        central = [found.terms[i] for i in community.members[:CENTRAL]]
        central.sort(key=lambda term: -term.documents * (4 if " " in term.key else 1))
        commonest = [term.label for term in central]
        names = (" · ".join(commonest[:count]) for count in range(3, len(commonest) + 3))
        label = next((each for each in names if each not in taken), None) or " · ".join([*commonest, key])
        taken.add(label)
        iri, documents = concept_iri(name, key), len(set(columns[:, community.members].indices))
        representatives = [found.terms[i].label for i in community.representatives]
        topics.append(Entry(iri, label, [], broader, [], documents, representatives))
        homes |= {found.terms[i].key: iri for i in community.members}
        waiting += ((part, f"{key}_{i}", [iri]) for i, part in enumerate(community.parts, 1))
    return topics, homes


def _entries(terms: list[Term], homes: dict[str, str], name: str, language: str) -> list[Entry]:
    """ "Dark matter halo" goes under "halo" and under its topic, and is related to "dark matter"."""
    iris = {term.key: concept_iri(name, term.key) for term in terms}
    entries = []
    for term in terms:
        kinds = heads(term.key, language)
        head = next((key for key in kinds if key in iris), "")
        broader = [iris[head]] if head else []
        if term.key in homes and homes[term.key] != homes.get(head):
            broader.append(homes[term.key])
        rests = (term.key.replace(kind, "", 1).strip() for kind in reversed(kinds))
        related = [iris[rest] for rest in rests if " " in rest and rest in iris and rest not in kinds][:1]
        entries.append(Entry(iris[term.key], term.label, term.others, broader, related, term.documents, []))
    return entries
