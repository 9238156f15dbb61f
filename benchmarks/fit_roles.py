"""Fit the roles of sentences and of terms, from which zones are inferred.

    python benchmarks/fit_roles.py DATA

It reads zones/, prints the accuracy on the test parts, which it does not fit on, and rewrites
kg_indexing/roles.json.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from common import records, table
from kg_indexing.roles import PLACES, SENTENCE_ROLES, SLOTS, WORD, Reader, Roles
from kg_indexing.text import sentences

MODEL = Path(__file__).parents[1] / "indexing/kg_indexing/roles.json"
CREDIT = (
    "Fitted by benchmarks/fit_roles.py on CSAbstruct (Cohan et al., Apache-2.0), the section headings of "
    "PubMedQA (MIT) and SciERC, whose labels are their makers' work. Coefficients are in tenths."
)
CUES = 1200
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


def fit(examples: list[tuple[np.ndarray, np.ndarray, int]], width: int, c: float) -> LogisticRegression:
    """An example is its columns, their values and its role."""
    columns, values, labels = zip(*examples, strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(columns), starts), (len(labels), width))
    return LogisticRegression(C=c, max_iter=500).fit(matrix, labels)


def main(data: Path) -> None:
    by_sentence, by_term = list(sentence_roles(data / "zones")), list(term_roles(data / "zones"))
    plain, counts = Reader("en", []), Counter[str]()
    for abstracts in (by_sentence, by_term):
        for texts, _, test in abstracts:
            counts.update(dict.fromkeys(() if test else plain.read(texts).stems, 1 / len(abstracts)))
    cues = sorted([stem for stem, _ in counts.most_common() if not stem[0].isdigit()][:CUES])
    reader, size = Reader("en", cues), len(cues) + 1

    sentence_examples, term_examples = [], []
    for texts, labels, test in by_sentence:
        reading = reader.read(texts)
        for said, places, label in zip(
            np.split(reading.cues, reading.starts[1:]), reading.places(), labels, strict=True
        ):
            if label >= 0 and not test:
                values = np.append((said > 0) * 3 / np.sqrt(len(said)), np.ones(len(places)))
                sentence_examples.append((np.append(said, size + places), values, label))
    for texts, labels, test in by_term:
        reading = reader.read(texts)
        for slots, label, in_term in zip(reading.slots().T, labels, reading.in_term, strict=True):
            if label >= 0 and in_term and not test:
                term_examples.append((slots * SLOTS + np.arange(SLOTS), 1.0 * (slots > 0), label))
    sentence, term = fit(sentence_examples, size + PLACES, 0.5), fit(term_examples, size * SLOTS, 0.3)

    def tenths(values: np.ndarray) -> list:
        return np.rint(values * 10).astype(int).tolist()

    by_cue = np.hstack([sentence.coef_.T[:size], term.coef_.T.reshape(size, -1)])[1:]
    model = {
        "credit": CREDIT,
        "places": tenths(sentence.coef_.T[size:] + sentence.intercept_ / 4),  # a sentence has four places
        "terms": tenths(term.intercept_),
        "cues": dict(zip(cues, tenths(by_cue), strict=True)),
    }
    MODEL.write_text(json.dumps(model, separators=(",", ":")).replace('],"', '],\n"') + "\n")

    roles = Roles("en")
    rows = []
    for name, abstracts, predict in (
        ("sentences", by_sentence, roles.of_sentences),
        ("term words", by_term, roles.of_terms),
    ):
        found, gold = [], []
        for texts, labels, _ in filter(lambda abstract: abstract[2], abstracts):
            reading = roles.reader.read(texts)
            known = (labels >= 0) & (reading.in_term if abstracts is by_term else True)
            found += predict(reading).argmax(axis=1)[known].tolist()
            gold += labels[known].tolist()
        rows.append((name, np.equal(found, gold).mean(), max(np.bincount(gold)) / len(gold)))
    table(["Roles of", "Accuracy", "Commonest role"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
