"""`kgserver add`, as a whole process with no encoder, beside Annif's MLLM on the same abstracts."""

import os
import statistics
import subprocess
import time
from pathlib import Path

import kgserver
from common import KGSERVER, main, measure, peer, records, scratch, table

os.environ["KGSERVER_EMBEDDING_MODEL"] = "none"

MLLM = """
import gzip, itertools, json, pathlib, sys, time
from annif.corpus import Document, DocumentList, SubjectSet
from annif.registry import AnnifRegistry
from annif.vocab import VocabFileSKOS

ontology, pool, count = sys.argv[1:]
settings = ["[p]", "language=en", "backend=mllm", "analyzer=snowball(english)", "vocab=v"]
pathlib.Path("projects.cfg").write_text("\\n".join(settings))
vocabulary = pathlib.Path(pathlib.Path(ontology).stem)
vocabulary.write_bytes(gzip.open(ontology).read())
registry = AnnifRegistry("projects.cfg", "data", False)
project = registry.get_project("p")
project.vocab.load_vocabulary(VocabFileSKOS(str(vocabulary)))
records = map(json.loads, itertools.islice(gzip.open(pool), int(count)))
texts = [f"{r['title']}. {r['abstract']}" for r in records]

# The pools have no subjects, and MLLM is as fast whatever it learnt: any labels that occur will do.
labels = {s.labels["en"].lower(): i for i, s in project.subjects.active}
found = ([i for label, i in labels.items() if label in text.lower()][:3] for text in texts[:300])
project.train(DocumentList([Document(text, SubjectSet(ids)) for text, ids in zip(texts, found)]))
project.suggest([Document(texts[0])])
start = time.perf_counter()
for i in range(0, len(texts), 32):
    project.suggest([Document(text) for text in texts[i : i + 32]])
print(len(texts) / (time.perf_counter() - start))
"""


def beside_annif(ontology: Path, pool: Path) -> None:
    with scratch() as folder:
        for name, source in (
            ("warm", Path(kgserver.__file__).parent / "sample/abstracts.jsonl"),
            ("c", pool),
        ):
            measure(*KGSERVER, "ontology", "add", ontology, "--data", folder / name)
            cost = measure(*KGSERVER, "add", source, "--data", folder / name)
        disk = sum(path.stat().st_size for path in (folder / "c").rglob("*")) / 2**20
        command = [peer("python"), "-c", MLLM, ontology, pool, "2000"]
        theirs = float(subprocess.check_output(command, cwd=folder).split()[-1])
    count = len(records(pool))
    ours = count / cost.seconds
    table(
        ["abstracts", "add, a second", "MLLM, a second", "ratio", "peak MB", "MB on disk"],
        [[count, round(ours), round(theirs), f"{ours / theirs:.1f}", round(cost.megabytes), round(disk)]],
    )


def astro(data: Path) -> None:
    beside_annif(data / "ontologies/uat.rdf.gz", data / "pool/astro.jsonl.gz")


def arxiv(data: Path) -> None:
    beside_annif(data / "ontologies/physh.ttl.gz", data / "pool/arxiv.jsonl.gz")


def growth(data: Path) -> None:
    """What one more document, a search and a check cost as the collection grows."""
    pool = records(data / "pool/arxiv.jsonl.gz")
    probes = iter(records(data / "fields.jsonl.gz")[::3])
    rows = []
    with scratch() as folder, kgserver.Collection(folder) as collection:
        collection.add_ontology(data / "ontologies/physh.ttl.gz")
        for size in (1_000, 10_000, 100_000):
            collection.add(pool[:size])
            times = []
            for _, probe in zip(range(40), probes, strict=False):
                marks = [time.perf_counter()]
                collection.search(probe["title"])
                marks.append(time.perf_counter())
                collection.check(probe["abstract"])
                marks.append(time.perf_counter())
                collection.add(probe)
                marks.append(time.perf_counter())
                times.append([1000 * (b - a) for a, b in zip(marks, marks[1:], strict=False)])  # noqa: RUF007
            rows.append([size, *(f"{statistics.median(column):.1f}" for column in zip(*times, strict=True))])
    table(["documents", "search after an add, ms", "check, ms", "add one, ms"], rows)


if __name__ == "__main__":
    main(astro, arxiv, growth)
