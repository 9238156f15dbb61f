"""A made-up library: twelve subjects in three branches, each with words of its own that no label holds."""

import random

EX = "http://example.org/"
BRANCHES = {
    "bird": ["heron", "falcon", "puffin", "magpie"],
    "tree": ["larch", "sycamore", "alder", "juniper"],
    "mineral": ["quartz", "gypsum", "basalt", "feldspar"],
}
TOPICS = [topic for topics in BRANCHES.values() for topic in topics]
NEVER_GIVEN = "telescope"
"""Texts name it often, and indexers never give it."""


def thesaurus(branches=BRANCHES, tops=(NEVER_GIVEN, "glacier")):
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", f"@prefix : <{EX}> ."]
    lines += [f':{top} a skos:Concept ; skos:prefLabel "{top}"@en .' for top in (*branches, *tops)]
    lines += [
        f':{topic} a skos:Concept ; skos:prefLabel "{topic}"@en ; skos:broader :{branch} .'
        for branch, topics in branches.items()
        for topic in topics
    ]
    return "\n".join(lines).encode()


def jargon(topic):
    return [f"{topic[::-1]}{letter}x" for letter in "abcdefgh"]


def paper(number):
    rng = random.Random(number)
    topics = rng.sample(TOPICS, 2)
    words = [word for topic in topics for word in rng.sample(jargon(topic), 4)]
    words += [f"filler{rng.randrange(60)}" for _ in range(12)] + rng.sample(jargon(rng.choice(TOPICS)), 2)
    words += [word for word in (topics[0], NEVER_GIVEN) if rng.random() < 0.5]
    rng.shuffle(words)
    subjects = [EX + topic for topic in topics]
    return {"id": f"p{number}", "title": f"Paper {number}", "abstract": " ".join(words), "subjects": subjects}


def stock(collection, count):
    collection.add_ontology(thesaurus(), "nature", filename="nature.ttl")
    collection.add([paper(number) for number in range(count)])
    return collection


def labels(suggestions):
    return [each.label for each in suggestions.results]
