"""The files that the manual's examples name. All are made up, and most are cut from the sample."""

import csv
import gzip
import io
import json
import textwrap

import pyoxigraph as ox

from kg_indexing.identity import mint_id
from kg_indexing.iris import document_iri
from kg_indexing.records import Record
from readers.exports import pdf, xlsx
from support import SAMPLE, SAMPLE_RECORDS

RECORDS = list(SAMPLE_RECORDS.values())
FIRST = RECORDS[0]

SKY = {
    "Compact objects": ["Neutron stars", "Black holes", "X-ray binaries"],
    "Neutron stars": ["Pulsars", "Magnetars"],
    "Galaxies": ["Dwarf galaxies", "Quasars"],
    "Interstellar medium": ["Molecular clouds"],
    "Cosmology": ["Dark matter", "Dark energy"],
}
"""Stands in for the UAT: each concept, with those beneath it."""
SKY_LABELS = sorted({*SKY, *(label for labels in SKY.values() for label in labels)})


def sky(label):
    return "urn:example:sky:" + label.replace(" ", "-")


def sky_ontology(format):
    turtle = "PREFIX skos: <http://www.w3.org/2004/02/skos/core#>\n"
    turtle += "".join(f'<{sky(c)}> a skos:Concept ; skos:prefLabel "{c}"@en .' for c in SKY_LABELS)
    turtle += "".join(f"<{sky(c)}> skos:broader <{sky(above)}> ." for above in SKY for c in SKY[above])
    return ox.serialize(ox.parse(turtle, ox.RdfFormat.TURTLE), format=format)


SKY_RECORDS = [
    {
        "id": f"sky-{n}",
        "title": f"A made-up survey of {first.lower()}, part {n}",
        "abstract": f"We observe {first.lower()} and compare them with {second.lower()}.",
        "year": 2020 + n % 5,
        "subjects": [sky(first), sky(second)],
    }
    for n, (first, second) in enumerate(zip(SKY_LABELS * 2, SKY_LABELS[3:] + SKY_LABELS, strict=False), 1)
]
LESSONS = [
    {"id": "l1", "type": "lesson", "title": "Query expansion", "courses": ["Search engines"]},
    {"id": "e1", "type": "exercise", "title": "Try query expansion", "lesson": "l1", "minutes": 20},
]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def names(record):
    return [author["name"] for author in record["authors"]]


def rows(header, records):
    """A spreadsheet of ids, titles, abstracts and authors, under these headings."""
    return [header, *([f"s{r['id'][-2:]}", r["title"], r["abstract"], "; ".join(names(r))] for r in records)]


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def ris(records):
    return "".join(
        f"TY  - JOUR\nTI  - {r['title']}\n{''.join(f'AU  - {name}{chr(10)}' for name in names(r))}"
        f"PY  - {r['year']}\nAB  - {r['abstract']}\nER  - \n\n"
        for r in records
    )


def nbib(records):
    return "".join(
        f"PMID- {n}\nDP  - {r['year']}\nTI  - {r['title']}\nAB  - {r['abstract']}\n"
        + "".join(f"FAU - {a['name']}\nAD  - {a['affiliation']}\n" for a in r["authors"])
        + "\n"
        for n, r in enumerate(records, 1)
    )


def paper(record):
    lines = ((10, line) for line in textwrap.wrap(record["abstract"], 90))
    return pdf((18, record["title"]), (12, "Abstract"), *lines, (12, "1 Introduction"))


def catalogued(records, first):
    """As a catalogue exports them: with its own numbers, and the subjects as keywords."""
    labels = {sky(label): label for label in SKY_LABELS}
    return "".join(
        f"TY  - JOUR\nID  - {n}\nTI  - {r['title']}\nAB  - {r['abstract']}\n"
        + "".join(f"KW  - {labels[iri]}\n" for iri in r.get("subjects", ()))
        + "ER  - \n\n"
        for n, r in enumerate(records, first)
    )


ACCESSION = {"title": "A made-up note on pulsars", "abstract": "We time pulsars."}
VERDICTS = [("Pulsars", "yes"), ("Quasars", "no")]

FILES = {
    # Ontologies
    "uat.rdf.gz": gzip.compress(sky_ontology(ox.RdfFormat.RDF_XML)),
    "uat-6.ttl": sky_ontology(ox.RdfFormat.TURTLE),
    "physh.ttl": sky_ontology(ox.RdfFormat.TURTLE),
    "text-mining.ttl": (SAMPLE / "text-mining.ttl").read_bytes(),
    # Records
    "papers.jsonl.gz": gzip.compress(jsonl(RECORDS + SKY_RECORDS).encode()),
    "catalogue.jsonl": jsonl(SKY_RECORDS),
    "catalogue.ris": catalogued(SKY_RECORDS, 1001),
    "accessions.ris": catalogued([ACCESSION], 5001),
    "reviewed.csv": table(
        [
            ["subject", "verdict", "document"],
            *([*verdict, document_iri(mint_id(Record(**ACCESSION)))] for verdict in VERDICTS),
        ]
    ),
    "lessons.jsonl": jsonl(LESSONS),
    "new.ris": ris(RECORDS[:2]),
    "pubmed.nbib": nbib(RECORDS),
    "scopus.csv": table(rows(["EID", "Title", "Abstract", "Authors"], RECORDS[2:5])),
    "papers/one.pdf": paper(RECORDS[5]),
    # Submissions
    "proceedings.ris": ris(RECORDS[:-4]),
    "submission.pdf": paper(FIRST),
    "conference.csv": table(rows(["id", "title", "abstract", "authors"], RECORDS[-3:])),
    "submissions.xlsx": xlsx(rows(["id", "title", "abstract", "authors"], RECORDS[-3:])),
    "talks.xlsx": xlsx(rows(["id", "Talk name", "Pitch", "authors"], RECORDS[-3:])),
    "draft.txt": RECORDS[56]["abstract"],
    "earlier.txt": RECORDS[2]["abstract"],
    # Judgements
    "topics.txt": "1 query expansion for patents\n",
    "qrels.txt": "1 0 sample-01 1\n",
    "beir/queries.jsonl": jsonl([{"_id": "1", "text": "query expansion for patents"}]),
    "beir/qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\tsample-01\t1\n",
}
