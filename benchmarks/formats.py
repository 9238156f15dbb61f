"""Real exports against their expected readings, and the speed and memory of the streamed readers."""

import gzip
import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, product
from multiprocessing import get_context

from common import KGSERVER, main, measure, scratch, table
from kg_indexing.identity import keys, same_work, surname
from kg_indexing.readers.files import read_path
from kg_indexing.records import Record
from kg_indexing.spreadsheets import to_csv

SMALL = 9_000  # no more than the pool has, so that `add` meets no record twice


def disagreements(records, expected):
    first, wanted = records[0], expected["first"]
    found = {
        "records": len(records),
        "with_abstract": sum(bool(record.abstract) for record in records),
        "title": first.title,
        "year": first.year,
        "first_author_surname": surname(first.authors[0].name) if first.authors else "",
    }
    wanted = expected | wanted | {"first_author_surname": surname(wanted["first_author_surname"] or "")}
    others = expected.get("also_acceptable", {})
    return {key: value for key, value in found.items() if value not in [wanted[key], *others.get(key, [])]}


def count_works(records):
    by_key, works = {}, 0
    for record in records:
        if not any(same_work(other, record) for key in keys(record) for other in by_key.get(key, [])):
            works += 1
        for key in keys(record):
            by_key.setdefault(key, []).append(record)
    return works


def quality(data):
    expected = json.loads((data / "formats/expected.json").read_text())
    everything, rows = [], []
    for name, wanted in expected.items():
        readings = []
        items = read_path(data / "formats" / name, on_file=readings.append)
        records = [item for item in items if isinstance(item, Record)]
        (read,) = readings
        differences = disagreements(records, wanted) or ""
        rows.append([name, read.format, read.records, read.with_abstract, read.skipped, differences])
        everything += records
    table(["File", "Read as", "Records", "With abstract", "Skipped", "Differs in"], rows)
    print(f"{sum(not row[-1] for row in rows)} of {len(rows)} files agree.")
    print(f"Their {len(everything):,} records are {count_works(everything):,} works.\n")


def as_ris(paper):
    authors = "".join(f"AU  - {author['name']}\n" for author in paper["authors"])
    title, abstract = (" ".join(paper[key].split()) for key in ("title", "abstract"))
    return f"TY  - JOUR\nTI  - {title}\n{authors}PY  - {paper['year']}\nAB  - {abstract}\nER  - \n\n"


def as_csv(paper):
    authors = "; ".join(author["name"] for author in paper["authors"])
    return to_csv([paper["title"], authors, str(paper["year"]), paper["abstract"]], [])


def timed_read(path):
    start = time.process_time()
    count = sum(isinstance(item, Record) for item in read_path(path))
    return count, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write(path, data, count):
    header, spell = {
        ".jsonl": ("", lambda paper: json.dumps(paper) + "\n"),
        ".ris": ("", as_ris),
        ".csv": ("Title,Authors,Year,Abstract\n", as_csv),
    }[path.suffix]
    with gzip.open(data / "pool/astro.jsonl.gz") as lines, path.open("w", encoding="utf-8") as file:
        file.write(header)
        file.writelines(islice(cycle(spell(json.loads(line)) for line in lines), count))


def speed(data):
    """Reading alone, each file in a new process, against a whole `add` of the smaller JSON Lines file."""
    fresh = ProcessPoolExecutor(1, mp_context=get_context("spawn"), max_tasks_per_child=1)
    rows = []
    with scratch() as folder, fresh:
        fresh.submit(write, folder / "add.jsonl", data, SMALL).result()
        options = ["--data", folder / "collection", "--embedding-model", "none"]
        adding = measure(*KGSERVER, "add", folder / "add.jsonl", *options).seconds / SMALL
        for suffix, size in product(("jsonl", "ris", "csv"), (SMALL, 100_000)):
            path = folder / f"papers.{suffix}"
            fresh.submit(write, path, data, size).result()
            count, seconds, megabytes = fresh.submit(timed_read, path).result()
            rows.append([suffix, count, 1000 * seconds / count, seconds / count / adding, round(megabytes)])
    table(["Format", "Records", "CPU ms a record", "Share of the time to add one", "Peak MB"], rows)


if __name__ == "__main__":
    main(quality, speed)
