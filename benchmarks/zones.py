"""The roles from which zones are inferred, on the test parts of CSAbstruct and SciERC."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from common import main, records, table
from kg_indexing.roles import SENTENCE_ROLES, WORD, Roles
from kg_indexing.text import sentences

HEADINGS = {
    "background": "BACKG|INTRO|CONTEXT",
    "objective": "OBJ|PURP|AIM",
    "result": "RESULT|CONCL|FIND",
    "method": "METH|DESIGN|INTERV|MEASUR|SETT|PATIE|PARTIC",
}
TERM_TYPES = {"Task": 0, "Method": 1, "Material": 2, "OtherScientificTerm": 3, "Metric": 3}

Abstract = tuple[list[str], np.ndarray, bool]
"""Its sentences, the role of each sentence or each token (-1 for none), and whether it is for testing."""


def sentence_roles(folder: Path) -> Iterator[Abstract]:
    def numbered(labels: list[str | None]) -> np.ndarray:
        return np.array([SENTENCE_ROLES.index(label) if label in SENTENCE_ROLES else -1 for label in labels])

    for row in records(folder / "csabstruct.jsonl.gz"):
        yield row["sentences"], numbered(row["labels"]), row["split"] == "test"
    for row in records(folder / "pubmedqa-sections.jsonl.gz"):
        texts, labels = [], []
        for section, heading in zip(row["sections"], row["labels"], strict=True):
            role = next((role for role, pattern in HEADINGS.items() if re.search(pattern, heading)), None)
            for start, end in sentences(section):
                texts.append(section[start:end])
                labels.append(role)
        yield texts, numbered(labels), False


def term_roles(folder: Path) -> Iterator[Abstract]:
    for row in records(folder / "scierc.jsonl.gz"):
        starts = np.array([word.start() for word in WORD.finditer(row["abstract"])] + [-1])
        labels = np.full(len(starts), -1)
        for term in row["entities"]:
            labels[(starts >= term["start"]) & (starts < term["end"])] = TERM_TYPES.get(term["type"], -1)
        yield [row["abstract"]], labels, row["split"] == "test"


def roles(data: Path) -> None:
    by_sentence, by_term = sentence_roles(data / "zones"), term_roles(data / "zones")
    model = Roles("en")
    rows = []
    for name, abstracts, predict in (
        ("sentences", by_sentence, model.of_sentences),
        ("term words", by_term, model.of_terms),
    ):
        found, gold = [], []
        for texts, labels, _ in filter(lambda abstract: abstract[2], abstracts):
            reading = model.reader.read(texts)
            known = (labels >= 0) & (reading.in_term if abstracts is by_term else True)
            found += predict(reading).argmax(axis=1)[known].tolist()
            gold += labels[known].tolist()
        rows.append((name, np.equal(found, gold).mean(), max(np.bincount(gold)) / len(gold)))
    table(["Roles of", "Accuracy", "Commonest role"], rows)


if __name__ == "__main__":
    main(roles)
