"""Whether abstracts go to the ontology of their field, with no labelled document."""

import gzip
from collections import defaultdict
from pathlib import Path

import numpy as np

from common import main, records, scratch, table
from kg_indexing.records import Record
from kg_search.domains import rank_domains
from kgserver import Collection

FIELDS = {
    "astronomy": ("uat.rdf.gz", "astronomy"),
    "biology": ("mesh.ttl.gz", "biology"),
    "computer science": ("cso.ttl.gz", "computer_science"),
    "economics": ("stw.ttl.gz", "economy"),
    "mathematics": ("msc.ttl.gz", "mathematics"),
    "physics": ("physh.ttl.gz", "physics"),
}
"""Each field's ontology, and its name in WordNet Domains."""


def texts(rows: list[dict]) -> list[Record]:
    return [Record(id=row["id"], title=row["title"], abstract=row["abstract"]) for row in rows]


def accuracy(collection: Collection, papers: list[Record], gold: list[str], **options: str) -> float:
    ranked = rank_domains(collection.snapshot, papers, **options)
    return float(np.mean([domains[0].label == field for domains, field in zip(ranked, gold, strict=True)]))


def fields(data: Path) -> None:
    rows = records(data / "fields.jsonl.gz")
    mixed, gold = texts(rows), [FIELDS[row["field"]][0].partition(".")[0] for row in rows]
    astro = texts(records(data / "pool/astro.jsonl.gz"))
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        for file, _ in FIELDS.values():
            collection.add_ontology(data / "ontologies" / file)

        def row(name: str, **options: str) -> list[object]:
            found = (
                accuracy(collection, mixed, gold, **options),
                accuracy(collection, astro, ["uat"] * len(astro), **options),
            )
            return [name, *found]

        results = [row("The paper's rule", method="cooccurrence"), row("Default, empty collection")]
        collection.add(mixed)
        results.append(row("Default, `fields` in the collection"))
        collection.remove([paper.id for paper in mixed])
        collection.add(astro)
        results.append(row("Default, `pool/astro` in the collection"))
    table(["", "Accuracy on `fields`", "Share of `pool/astro` to UAT"], results)


def wordnet(data: Path) -> None:
    """The paper's set-up: WordNet, with six of the WordNet Domains as SKOS collections."""
    from pyoxigraph import RdfFormat, parse

    source = gzip.decompress((data / "ontologies/wordnet.ttl.gz").read_bytes())
    quads = parse(source, RdfFormat.TURTLE)
    synsets = {
        quad.object.value: quad.subject for quad in quads if quad.predicate.value.endswith("#notation")
    }
    members = defaultdict(set)
    with gzip.open(data / "ontologies/wordnet-domains.txt.gz", "rt") as lines:
        for notation, _, *domains in map(str.split, lines):
            for domain in domains if notation in synsets else ():
                members[domain].add(str(synsets[notation]))
    for _, domain in FIELDS.values():
        group = f'<urn:example:{domain}> a skos:Collection ; skos:prefLabel "{domain}"@en'
        source += f"{group} ; skos:member {', '.join(members[domain])} .\n".encode()
    rows = records(data / "fields.jsonl.gz")
    mixed, gold = texts(rows), [FIELDS[row["field"]][1] for row in rows]
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        collection.add_ontology(source, "wordnet", filename="wordnet.ttl")
        collection.add(mixed)
        results = [
            [name, accuracy(collection, mixed, gold, within="wordnet", method=method)]
            for name, method in (("The paper's rule", "cooccurrence"), ("Default", "labels"))
        ]
    table(["WordNet Domains", "Accuracy on `fields`"], results)


if __name__ == "__main__":
    main(fields, wordnet)
