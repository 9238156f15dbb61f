"""Fit the roles of sentences and of terms, from which zones are inferred.

    python benchmarks/fit_roles.py DATA

It reads zones/ but for its test parts, and rewrites kg_indexing/roles.json.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from kg_indexing.roles import PLACES, SLOTS, Reader
from zones import sentence_roles, term_roles

MODEL = Path(__file__).parents[1] / "indexing/kg_indexing/roles.json"
CREDIT = (
    "Fitted by benchmarks/fit_roles.py on CSAbstruct (Cohan et al., Apache-2.0), the section headings of "
    "PubMedQA (MIT) and SciERC, whose labels are their makers' work. Coefficients are in tenths."
)
CUES = 1200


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


if __name__ == "__main__":
    main(Path(sys.argv[1]))
