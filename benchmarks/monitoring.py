"""Countries from affiliations, the joining of researchers, reviewers, and what keeping up costs."""

import csv
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

from common import main, records, scratch, table
from kg_indexing.records import Record
from kg_indexing.tasks.affiliations import read_affiliations
from kg_indexing.tasks.names import read_name
from kg_indexing.tasks.researchers import Byline, Signature, identify
from kgserver import Collection

LABELS = Path(__file__).with_name("affiliation-countries.tsv")
"""Model-labelled: one author each of 240 random records at odd positions. The rules saw only the even."""


def countries(data: Path) -> None:
    pool = {record["id"]: record for record in records(data / "pool/pubmed.jsonl.gz")}
    results = defaultdict(list)
    for row in csv.DictReader(LABELS.read_text().splitlines(), delimiter="\t"):
        affiliation = pool[row["id"]]["authors"][int(row["author"])]["affiliation"]
        found = {each.country.code for each in read_affiliations(affiliation) if each.country}
        results[row["stated"]].append(found == set(row["countries"].split()))
    rows = [(stated, len(right), sum(right), sum(right) / len(right)) for stated, right in results.items()]
    table(["the affiliation names", "affiliations", "exactly right", "share"], rows)


def researchers(data: Path) -> None:
    """Given names are cut to one initial. Two signatures count as one person if the full names were equal."""
    rows = []
    for pool in ("pubmed", "astro", "arxiv"):
        blocks, truth = defaultdict(list), {}
        for fields in records(data / f"pool/{pool}.jsonl.gz", 30_000):
            byline = Byline.of(Record.model_validate(fields))
            names = [read_name(name) for name, _, _ in byline.authors]
            cut = [(n.block.replace(" ", ", "), *a[1:]) for n, a in zip(names, byline.authors, strict=True)]
            for place, name in enumerate(names):
                if name.given and len(name.given[0]) > 1:
                    blocks[name.block].append(Signature(byline._replace(authors=cut), place))
                    truth[byline.id, place] = name.family, name.given[0]
        joined = {key: iri for block in blocks.values() for key, iri in identify(block).items()}
        by_name = {each.key: name for name, block in blocks.items() for each in block}
        for method, found in (("the name alone", by_name), ("evidence", joined)):
            rows.append((pool, method, len(truth), b_cubed(found, truth), b_cubed(truth, found)))
    table(["pool", "joined on", "signatures", "B-cubed precision", "B-cubed recall"], rows)


def b_cubed(groups: dict, others: dict) -> float:
    """The mean share of a signature's group that is with it in the other grouping too."""
    sizes, both = Counter(groups.values()), Counter((groups[key], others[key]) for key in groups)
    return sum(count**2 / sizes[group] for (group, _), count in both.items()) / len(groups)


def reviewers(data: Path) -> None:
    """With its byline hidden, how often is one of a held-out paper's own authors among ten reviewers?"""
    pool = records(data / "pool/astro.jsonl.gz")
    random.Random(0).shuffle(pool)
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        collection.add_ontology(data / "ontologies/uat.rdf.gz")
        collection.add(pool[200:])
        prolific = collection.instances(limit=10).instances
        found, baseline, conflicts = 0, 0, 0
        for paper in pool[:200]:
            own = {author["name"] for author in paper["authors"]}
            blind = collection.reviewers({"title": paper["title"], "abstract": paper["abstract"]}).reviewers
            found += any(own.intersection(each.names) for each in blind)
            baseline += any(own.intersection(each.names) for each in prolific)
            bylines = ({author["name"] for author in other["authors"]} for other in pool[200:])
            barred = own.union(*(names for names in bylines if names & own))
            conflicts += sum(
                bool(barred.intersection(r.names)) for r in collection.reviewers(paper).reviewers
            )
    header = ["papers", "an author is proposed", "among the ten most prolific", "conflicts, with the byline"]
    table(header, [(200, found / 200, baseline / 200, conflicts)])


def speed(data: Path) -> None:
    rows = []
    for name in ("astro", "arxiv"):
        *pool, last = records(data / f"pool/{name}.jsonl.gz", 20_000)
        with scratch() as folder, Collection(folder, embedding_model="none") as collection:
            collection.add(pool)
            collection.sparql("ASK {}")
            seconds = []
            for more in ([], [last]):
                collection.add(more)
                for ask in (collection.instances, lambda: collection.sparql("ASK { ?r task:writes ?d }")):
                    start = time.perf_counter()
                    ask()
                    seconds.append(time.perf_counter() - start)
        rows.append((name, len(pool), *seconds))
    table(["pool", "documents", "first answer, s", "then SPARQL", "after one more", "then SPARQL"], rows)


if __name__ == "__main__":
    main(countries, researchers, reviewers, speed)
