"""Seeded writes, and the plain model of what a collection holds after them.

Run as a program, it makes those writes and prints each one's number once it is acknowledged.
"""

import random
import subprocess
import sys
import time
from itertools import count

import kgserver

WORDS = ["comet", "pulsar", "quasar", "nebula", "magnetar", "blazar"]
BULK = 400


def release(version):
    """Each release drops one concept, and has another hierarchy."""
    words = [word for word in WORDS if word != WORDS[version % len(WORDS)]]
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for place, word in enumerate(words):
        lines.append(f'<urn:x:{word}> a skos:Concept ; skos:prefLabel "{word}"@en .')
        if place:
            lines.append(f"<urn:x:{word}> skos:broader <urn:x:{words[place // 2]}> .")
    return "\n".join(lines).encode()


def write(seed, step, documents):
    """The next write for a collection that holds these documents."""
    chance = random.Random(f"{seed}/{step}")
    kind = chance.choices(["add", "replace", "remove", "bulk", "ontology"], [4, 4, 3, 0.5, 1])[0]
    if kind == "ontology":
        return kind, step
    if kind in ("replace", "remove") and documents:
        ids = chance.sample(sorted(documents), min(len(documents), chance.choice([1, 3, 80])))
    else:
        kind, ids = "add", [f"{step}/{i}" for i in range(BULK if kind == "bulk" else 3)]
    if kind == "remove":
        return kind, ids
    return "add", [
        {
            "id": id,
            "title": f"Made-up record of step {step}",
            "abstract": f"A {chance.choice(WORDS)} lies near a {chance.choice(WORDS)}.",
            "authors": [{"name": f"Author {chance.randrange(30)}"} for _ in range(3)],
        }
        for id in ids
    ]


def after(state, kind, argument):
    documents, version = state
    if kind == "ontology":
        return documents, argument
    if kind == "remove":
        return {id: record for id, record in documents.items() if id not in argument}, version
    return documents | {record["id"]: record for record in argument}, version


def perform(collection, kind, argument):
    if kind == "ontology":
        collection.add_ontology(release(argument), "sky")
    elif kind == "remove":
        collection.remove(argument)
    else:
        collection.add(argument)


def stored(collection):
    return {record.id: record.model_dump(exclude_unset=True) for record in collection.snapshot.stream()}


def holds(collection, state):
    """Whether it has these records in this order, each with the concepts of this release."""
    documents, version = state
    if list(stored(collection).items()) != list(documents.items()):
        return False
    snapshot = collection.snapshot
    if version is None or not snapshot.themes:
        return version is None and not snapshot.themes
    theme, words = snapshot.theme(), set(WORDS) - {WORDS[version % len(WORDS)]}
    rows = theme.mentioned(snapshot.numbers)
    found = [{theme.ontology.labels[c] for c in rows.row(i)} for i in range(rows.size)]
    said = [words.intersection(record["abstract"][:-1].split()) for record in documents.values()]
    return set(theme.ontology.labels) == words and found == said


def survives_a_kill(folder, seed):
    """Kill a writer at a random moment. Returns the kind of write that was under way."""
    chance = random.Random(seed)
    command = [sys.executable, __file__, str(folder), str(seed)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        acknowledged = sum(bool(writer.stdout.readline()) for _ in range(chance.randint(3, 8)))
        time.sleep(chance.random() * 0.5)
        assert writer.poll() is None, "the writer failed by itself"
        writer.kill()
        acknowledged += len(writer.stdout.readlines())
    state = {}, None
    for step in range(acknowledged):
        state = after(state, *_next(seed, step, state))
    under_way = _next(seed, acknowledged, state)
    with kgserver.Collection(folder) as collection:
        assert holds(collection, state) or holds(collection, after(state, *under_way))
        assert collection.verify().faults == []
    return under_way[0]


def _next(seed, step, state):
    return ("ontology", 0) if step == 1 else write(seed, step, state[0])


def _write_forever(folder, seed):
    collection, state = kgserver.Collection(folder), ({}, None)
    for step in count():
        change = _next(seed, step, state)
        perform(collection, *change)
        print(step, flush=True)
        state = after(state, *change)


if __name__ == "__main__":
    _write_forever(*sys.argv[1:])
