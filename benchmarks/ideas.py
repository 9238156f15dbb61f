"""Whether the zones rank papers by context and by contribution, and the paper's own two abstracts."""

import csv
import json
import re
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from common import main, records, scratch, table
from kg_indexing.records import Record
from kg_search.ideas import Outliner, compare_ideas
from kgserver import Collection

FACETS = {"background": "context", "method": "contribution"}
TABLE_5 = Path(__file__).with_name("ontology-enrichment.ttl")


def load_csfcube(collection: Collection, data: Path) -> None:
    collection.add_ontology(data / "ontologies/cso.ttl.gz")
    papers = records(data / "csfcube/corpus.jsonl.gz")
    collection.add(
        {"id": paper["_id"], "title": paper["title"], "abstract": paper["text"]} for paper in papers
    )


def stored(snapshot, numbers: list[int]) -> list[Outliner]:
    return [Outliner(snapshot, *pair) for pair in zip(snapshot.records(numbers), numbers, strict=True)]


def average_precision(scores: Mapping[str, float], grades: Mapping[str, int]) -> float:
    relevant = np.array([grades[paper] >= 2 for paper in sorted(scores, key=lambda p: (-scores[p], p))])
    return float((np.cumsum(relevant) / np.arange(1, len(relevant) + 1))[relevant].mean())


def csfcube(data: Path) -> None:
    """A query is a whole abstract. The set's own sentence labels are not used."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    with (data / "csfcube/qrels.tsv").open() as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            grades[row["query-id"]][row["corpus-id"]] = int(row["score"])
    folds = json.loads((data / "csfcube/evaluation_splits.json").read_text())
    specter = {row["_id"]: row["ranking"] for row in records(data / "csfcube/specter-run.jsonl")}
    precisions: dict[str, dict[str, float]] = defaultdict(dict)
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        load_csfcube(collection, data)
        snapshot = collection.snapshot
        for query in (query for query in grades if query.partition("_")[2] in FACETS):
            paper = query.partition("_")[0]
            pool = [other for other in grades[query] if other != paper]
            ours, *others = stored(snapshot, [snapshot.number(id) for id in [paper, *pool]])
            ideas = compare_ideas(snapshot, ours, others, evidence=False)
            published = compare_ideas(snapshot, ours, others, evidence=False, key_phrases=False)
            zone = FACETS[query.partition("_")[2]]
            runs = {
                "Context zone": [idea.zones.context for idea in ideas],
                "Contribution zone": [idea.zones.contribution for idea in ideas],
                "The same score with no zones": [idea.unzoned for idea in ideas],
                "Matching zone, CSO concepts alone": [getattr(idea.zones, zone) for idea in published],
                "Perimeter score": [idea.perimeter for idea in ideas],
                "SPECTER": [-specter[query].index(other) for other in pool],
            }
            for name, scores in runs.items():
                scored = {other: score or 0 for other, score in zip(pool, scores, strict=True)}
                precisions[name][query] = average_precision(scored, grades[query])

    def mean(found: Mapping[str, float], facet: str) -> str:
        means = [np.mean([found[query] for query in folds[facet][f"fold{fold}_test"]]) for fold in (1, 2)]
        return f"{100 * np.mean(means):.2f}"

    rows = [[name, *(mean(found, facet) for facet in FACETS)] for name, found in precisions.items()]
    table(["Ranked by", "MAP, background", "MAP, method"], rows)


def paper(data: Path) -> None:
    """Section 3.3.1 of Iltache et al., read from papers/ beside the data folder."""
    text = (data.parent / "papers/iltache-semantic-perimeters.txt").read_text("utf-8")
    a, b = (
        Record(title=title, abstract=" ".join(abstract.split()), keywords=keywords.strip("*. ").split(", "))
        for title, abstract, keywords in re.findall(
            r"(?ms)^Abstract\d: \*(.+?)\*(.+?)^Key words:(.+?)$", text
        )
    )
    rows: list[list[object]] = [["The paper's table 6", 0.98, 0.59, 0.10, 0.72]]
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        collection.add_ontology(TABLE_5)
        for name, fill in (("Default", True), ("Concepts alone", False)):
            (idea,) = compare_ideas(collection.snapshot, a, [b], key_phrases=fill)
            rows.append([name, *vars(idea.zones).values(), idea.similarity])
    table(["", "Context", "Contribution", "Application domain", "Similarity"], rows)


def speed(data: Path) -> None:
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        load_csfcube(collection, data)
        snapshot, rows = collection.snapshot, []
        for evidence in (False, True):
            times = []
            for numbers in snapshot.numbers[:2200].reshape(-1, 11).tolist():
                ours, *others = stored(snapshot, numbers)
                start = time.perf_counter()
                compare_ideas(snapshot, ours, others, evidence=evidence)
                times.append(time.perf_counter() - start)
            rows.append(["with evidence" if evidence else "scores alone", 1000 * float(np.median(times))])
    table(["One text against ten", "ms"], rows)


if __name__ == "__main__":
    main(csfcube, paper, speed)
