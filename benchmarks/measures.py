"""The measures against people's judgements (RG65), and best-match average beside semsimian."""

import csv
import json
import subprocess
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from common import main, peer, records, scratch, table
from kg_ontologies.arrays import Rows
from kg_ontologies.compiler import load_ontology
from kg_ontologies.information import INFORMATION_CONTENTS
from kg_ontologies.measures import Measure

PUBLISHED = {"seco": "Seco", "zhou": "Zhou", "sanchez": "Sanchez2011"}
SETS, QUERIES = 10_000, 3


def word_pairs(data: Path) -> None:
    """Two nouns are as alike as their likest senses, proper names aside. HESML published the others."""
    wordnet = load_ontology(data / "ontologies/wordnet.ttl.gz")
    senses = defaultdict(list)
    for term, concept in zip(wordnet.terms, wordnet.term_concepts, strict=True):
        senses[term].append(concept)

    def read(name: str) -> list[list[str]]:
        return list(csv.reader((data / "word-pairs" / name).read_text().splitlines(), delimiter=";"))

    pairs = read("Rubenstein_Goodenough_dataset.csv")
    published = {
        name: (float(lin), float(resnik)) for name, resnik, lin, *_ in read("EAAI_table5_RG65.csv")[1:]
    }

    def pearson(measure: Measure) -> float:
        found = [measure.matrix(np.array(senses[a]), np.array(senses[b])).max() for a, b, _ in pairs]
        return float(np.corrcoef(found, [float(judged) for *_, judged in pairs])[0, 1])

    rows = []
    for ic in (name for name in INFORMATION_CONTENTS if name != "resnik"):  # that one needs a corpus
        lin, resnik = published.get(PUBLISHED.get(ic, ""), ("", ""))
        rows.append(
            [ic, pearson(Measure(wordnet, "lin", ic)), lin, pearson(Measure(wordnet, "resnik", ic)), resnik]
        )
    table(["IC", "Lin", "published", "Resnik", "published"], rows)


def speed(data: Path) -> None:
    """One paper's MeSH headings against those of 10,000. Both use Resnik's measure on the same IC."""
    mesh = load_ontology(data / "ontologies/mesh.ttl.gz")
    papers = records(data / "subjects/mesh-train.jsonl.gz", SETS + QUERIES)
    sets = [sorted({mesh.positions[iri] for iri in paper["subjects"]}) for paper in papers]
    queries, others, measure = sets[:QUERIES], Rows.of(sets[QUERIES:]), Measure(mesh, "resnik")
    measure.sets(np.array(queries[0], np.int32), others)
    start = time.perf_counter()
    ours = [measure.sets(np.array(query, np.int32), others) for query in queries[1:]]
    seconds = (time.perf_counter() - start) / len(ours)
    task = {
        "closure": np.column_stack([mesh.ancestors.owners(), mesh.ancestors.values]).tolist(),
        "ic": measure.ic.tolist(),
        "queries": queries,
        "sets": sets[QUERIES:],
    }
    with scratch() as folder:
        (folder / "task.json").write_text(json.dumps(task))
        command = [peer("python"), Path(__file__).with_name("semsimian_peer.py"), folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        ways = json.loads((folder / "result.json").read_text())
    rows = [["kgserver", f"{SETS / seconds:,.0f}", "", ""]]
    for way, (theirs, scores) in ways.items():
        difference = np.abs(ours[-1] - scores).max()
        rows.append(
            [f"semsimian, {way}", f"{SETS / theirs:,.0f}", f"{theirs / seconds:.0f}", f"{difference:.0e}"]
        )
    table(["Best-match average", "Sets a second", "Times slower", "Greatest difference"], rows)


if __name__ == "__main__":
    main(word_pairs, speed)
