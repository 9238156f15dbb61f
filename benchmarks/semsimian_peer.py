"""semsimian's ways to score one set against many. measures.py runs this in the peers' environment."""

import json
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import fmean

from semsimian import Semsimian

IS_A, HAS, METRIC = "rdfs:subClassOf", "has", "ancestor_information_content"

folder = Path(sys.argv[1])
task = json.loads((folder / "task.json").read_text())
queries, sets = ([{f"C:{concept}" for concept in row} for row in task[name]] for name in ("queries", "sets"))
edges = [(f"C:{low}", IS_A, f"C:{high}") for low, high in task["closure"]]
(folder / "ic.tsv").write_text("".join(f"C:{concept}\t{ic}\n" for concept, ic in enumerate(task["ic"])))
with closing(sqlite3.connect(folder / "ontology.db")) as database, database:
    database.executescript(
        """CREATE TABLE entailed_edge (subject, predicate, object);
        CREATE TABLE statements (stanza, subject, predicate, object, value, datatype, language, graph);
        CREATE TABLE term_association (id, subject, predicate, object, evidence_type, publication, source);"""
    )
    database.executemany("INSERT INTO entailed_edge VALUES (?, ?, ?)", edges)
    annotations = [(f"D:{i}", HAS, concept) for i, row in enumerate(sets) for concept in row]
    database.executemany("INSERT INTO term_association VALUES ('', ?, ?, ?, '', '', '')", annotations)
semsimian = Semsimian(None, [IS_A], None, str(folder / "ontology.db"), str(folder / "ic.tsv"))
everything = set().union(*sets)


def termset_comparison(query):
    return [semsimian.termset_comparison(query, other, METRIC) for other in sets]


def all_by_all(query):
    """Each pair of concepts once, and the averages in Python."""
    table = semsimian.all_by_all_pairwise_similarity(query, everything)
    columns = {other: [table[ours][other][1] for ours in query] for other in everything}
    blocks = ([columns[concept] for concept in other] for other in sets)
    return [(fmean(map(max, block)) + fmean(map(max, zip(*block, strict=True)))) / 2 for block in blocks]


def associations_search(query):
    found = semsimian.associations_search({HAS}, query, False, "full", None, ["D:"], METRIC, len(sets))
    scores = {name: score for score, _, name in found}
    return [scores[f"D:{i}"] for i in range(len(sets))]


results = {}
for way in (termset_comparison, all_by_all, associations_search):
    times = []
    for query in queries:
        start = time.perf_counter()
        scores = way(query)
        times.append(time.perf_counter() - start)
    results[way.__name__] = sum(times[1:]) / len(times[1:]), scores  # the first fills its caches
(folder / "result.json").write_text(json.dumps(results))
