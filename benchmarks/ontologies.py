"""Published ontologies: what each loads to, how well look-up forgives, and MeSH's load against Annif's."""

import gzip
import random
import string
import time

from common import KGSERVER, main, measure, peer, scratch, table
from kg_ontologies.compiler import compile_ontology, load_ontology
from kg_ontologies.errors import InputError
from kg_ontologies.lookup import Lookup, fold
from kg_ontologies.sources import read_source
from kgserver import Collection
from kgserver.collection.ontologies import describe

ANNIF_PROJECT = "[mesh]\nlanguage=en\nbackend=mllm\nanalyzer=simple\nvocab=mesh\n"


def published(data):
    rows = []
    for path in sorted((data / "ontologies").glob("*.gz")):
        if path.suffixes[0] == ".txt":
            continue
        try:
            source = read_source(path.read_bytes(), path.name)
        except InputError as error:
            print(f"Refused: {error}\n")
            continue
        ontology = compile_ontology(path.name, source.triples, "en")
        info = describe(ontology)
        counts = info.concepts, info.deprecated, info.labels, info.is_a_edges, info.transversal_edges
        notes = "; ".join(note.partition(": ")[0].rstrip(".") for note in source.repairs + ontology.notes)
        rows.append([path.stem, *(f"{count:,}" for count in counts), notes])
    table(["File", "Concepts", "Deprecated", "Labels", "Is-a", "Transversal", "Reported"], rows)


def mistyped(text, rng):
    """With one letter dropped, added, changed or swapped."""
    at, letter = rng.randrange(len(text) - 1), rng.choice(string.ascii_lowercase)
    first, second = text[at : at + 2]
    slip = rng.choice([second, letter + first + second, letter + second, second + first])
    return text[:at] + slip + text[at + 2 :]


def lookup(data):
    """The share of 300 MeSH labels whose concept is among the first five."""
    ontology, rng = load_ontology(data / "ontologies/mesh.ttl.gz"), random.Random(0)
    index, concepts = Lookup(ontology), rng.sample(range(len(ontology)), 300)
    ways = {
        "The first three quarters": lambda label: label[: len(label) * 3 // 4],
        "Whole, with one slip": lambda label: mistyped(label, rng),
        "Three quarters, with one slip": lambda label: mistyped(label[: max(2, len(label) * 3 // 4)], rng),
    }
    rows = []
    for way, typed in ways.items():
        start = time.process_time()
        found = [c in [f.concept for f in index.find(typed(fold(ontology.labels[c])), 5)] for c in concepts]
        rows.append([way, sum(found) / len(found), round((time.process_time() - start) / len(found) * 1000)])
    table(["Typed", "Among the first 5", "ms"], rows)


def speed(data):
    """Whole processes on the same Turtle file, after a first run that compiles the kernels."""
    with scratch() as folder:
        mesh, collection = folder / "mesh.ttl", folder / "collection"
        mesh.write_bytes(gzip.decompress((data / "ontologies/mesh.ttl.gz").read_bytes()))
        measure(*KGSERVER, "ontology", "add", data / "ontologies/uat.rdf.gz", "--data", folder / "first")
        ours = measure(*KGSERVER, "ontology", "add", mesh, "--data", collection)
        again = measure(*KGSERVER, "ontology", "list", "--data", collection)
        start = time.perf_counter()
        with Collection(collection) as opened:
            opened.ontologies()
            reopening = time.perf_counter() - start
        (folder / "projects.cfg").write_text(ANNIF_PROJECT)
        annif = measure(peer("annif"), "load-vocab", "mesh", mesh, cwd=folder)
    table(
        ["MeSH", "Seconds", "Peak MB"],
        [
            ["`annif load-vocab`", annif.seconds, round(annif.megabytes)],
            ["`kgserver ontology add`", ours.seconds, round(ours.megabytes)],
            ["Annif / kgserver", annif.seconds / ours.seconds, annif.megabytes / ours.megabytes],
            ["Reopening the collection", reopening, ""],
            ["Reopening / `ontology add`", reopening / ours.seconds, ""],
            ["`kgserver ontology list`, with Python's start", again.seconds, round(again.megabytes)],
        ],
    )


if __name__ == "__main__":
    main(published, lookup, speed)
