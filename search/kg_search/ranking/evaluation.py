"""Scoring a ranking on queries and judgements, in the layouts of BEIR and TREC, as `trec_eval` does."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kg_indexing.progress import Progress, silent
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.errors import InputError
from kg_search.ranking.candidates import Mode
from kg_search.ranking.ranker import rank

DEPTH = 100
BEIR_COLUMNS = ("query-id", "corpus-id", "score")
Judgements = dict[str, dict[str, int]]
"""For each query's id, the grade of each judged document's id."""


@dataclass(frozen=True)
class Scores:
    ndcg_at_10: float
    precision_at_10: float
    recall_at_100: float
    average_precision: float
    reciprocal_rank: float


@dataclass(frozen=True)
class Evaluation:
    mode: str
    mean: Scores
    queries: dict[str, Scores]
    """Those with a relevant document."""
    missing_documents: int
    """How many relevant documents the collection lacks. They count as not found."""


def score(ranking: Sequence[str], grades: Mapping[str, int]) -> Scores:
    """A grade is the gain, and any above 0 is relevant."""
    gains = np.array([max(grades.get(id, 0), 0) for id in ranking[:DEPTH]])
    ideal = sorted((grade for grade in grades.values() if grade > 0), reverse=True)
    ranks = np.flatnonzero(gains) + 1
    return Scores(
        _gain(gains) / _gain(ideal),
        float(np.sum(ranks <= 10) / 10),
        len(ranks) / len(ideal),
        float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / len(ideal)),
        float(1 / ranks[0]) if len(ranks) else 0.0,
    )


def mean(scores: Sequence[Scores]) -> Scores:
    return Scores(*np.mean([[*vars(each).values()] for each in scores], axis=0).tolist())


def _gain(gains: Sequence[int] | np.ndarray) -> float:
    return float(sum(gain / np.log2(rank + 2) for rank, gain in enumerate(gains[:10])))


def read_test_set(queries: Path, judgements: Path | None = None) -> tuple[dict[str, str], Judgements]:
    """From two files, or from a BEIR folder."""
    if queries.is_dir():
        flat = queries / "qrels.tsv"
        judgements = judgements or (flat if flat.exists() else queries / "qrels" / "test.tsv")
        queries /= "queries.jsonl"
    if not judgements:
        raise InputError(f"Name the file of judgements after {queries}, or give a BEIR folder.")
    return read_queries(queries), read_judgements(judgements)


def read_queries(path: Path) -> dict[str, str]:
    """JSON Lines with `_id` and `text`, lines of an id and a text, or TREC topics."""
    text = _text(path)
    if "<top>" in text:
        topics = re.findall(
            r"<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*(?:Topic:)?([^<]*)", text, re.DOTALL
        )
        return {id: " ".join(title.split()) for id, title in topics}
    queries = {}
    for place, line in _lines(text):
        try:
            if line.startswith("{"):
                fields = json.loads(line)
                id, query = fields["_id"], fields["text"].strip()
            else:
                id, query = line.split(maxsplit=1)
        except (ValueError, KeyError, AttributeError, RecursionError):
            raise InputError(
                f'{path}:{place}: this is no query. Give JSON with "_id" and "text", or an id and a text.'
            ) from None
        queries[str(id)] = query
    return queries


def read_judgements(path: Path) -> Judgements:
    """Lines of query, document and grade; or TREC's, with an unused column after the query."""
    judgements: Judgements = {}
    columns = [0, -2, -1]
    for row, (place, line) in enumerate(_lines(_text(path))):
        cells = [cell.strip(' "') for cell in (line.split("\t") if line.count("\t") > 1 else line.split())]
        if not row and set(cells) >= set(BEIR_COLUMNS):
            columns = list(map(cells.index, BEIR_COLUMNS))
            continue
        query, document, grade = (cells[at] if len(cells) > max(2, *columns) else "" for at in columns)
        if query and document and len(cells) < 5 and re.fullmatch(r"-?\d{1,6}(\.0*)?", grade):
            judgements.setdefault(query, {})[document] = int(float(grade))
        elif row or not grade:  # the first may be some other header
            raise InputError(
                f"{path}:{place}: this is no judgement. Give a query's id, a document's id and a whole"
                " number, with tabs or spaces between them."
            )
    return judgements


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read ({error}). Give a text file in UTF-8.") from None


def _lines(text: str) -> list[tuple[int, str]]:
    return [(place, line.strip()) for place, line in enumerate(text.split("\n"), 1) if line.strip()]


def evaluate(
    snapshot: Snapshot,
    space: Space | None,
    queries: Mapping[str, str],
    judgements: Judgements,
    mode: Mode,
    progress: Progress = silent,
) -> Evaluation:
    relevant = {id: [d for d, grade in judgements.get(id, {}).items() if grade > 0] for id in queries}
    judged = [id for id, documents in relevant.items() if documents]
    if not judged:
        raise InputError(
            "No query has a document that is judged relevant. Check that the two files use the same ids."
        )
    numbers = {document: snapshot.find(document) for document in set().union(*relevant.values())}
    ids = {number: document for document, number in numbers.items()}
    scores = {}
    for done, id in enumerate(judged):
        progress("Searching", done, len(judged))
        found = (
            rank(snapshot, queries[id], DEPTH, mode, space).numbers.tolist() if queries[id].strip() else []
        )
        scores[id] = score([ids.get(number, "") for number in found], judgements[id])
    return Evaluation(mode, mean(list(scores.values())), scores, sum(n is None for n in numbers.values()))
