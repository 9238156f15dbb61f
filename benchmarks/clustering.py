"""Labelled clusters, against the experts' trees of Fiorini's bookmarks, and scipy's average linkage."""

import json
import re
import time
from functools import cache
from itertools import combinations
from statistics import mean

import numpy as np

from common import KGSERVER, main, measure, records, table
from corpora import stored
from kg_indexing.records import Record
from kg_ontologies.arrays import Rows
from kg_ontologies.compiler import load_ontology
from kg_ontologies.measures import Measure
from kg_search.clustering.clusterer import cluster
from kg_search.clustering.features import Annotations, Texts
from kg_search.clustering.formats import newick, outline
from kg_search.clustering.labels import published_label
from kg_search.clustering.naming import Namer
from kgserver import Collection

SETS = ("tuning", "eval1", "eval2", "eval3")
SEEDS = range(5)


@cache
def wordnet(data):
    return Measure(load_ontology(data / "ontologies/wordnet.ttl.gz"))


def bookmarks(data, name):
    documents = [Record(**fields) for fields in records(data / "clustering" / name / "bookmarks.jsonl.gz")]
    positions = wordnet(data).ontology.positions
    concepts = Rows.of([positions[iri] for iri in each.subjects if iri in positions] for each in documents)
    ones = np.ones(len(concepts.values), np.float32)
    return documents, Annotations(wordnet(data), concepts, ones, ones, np.ones(len(documents), bool))


def clusters_in(tree, ids):
    """The sets of these ids that a Newick text groups."""
    opened, closed = [set()], set()
    for token in re.findall(r"[()]|D_\d+", re.sub(r"\)'(?:[^']|'')*'", ")", tree)):
        if token == "(":
            opened.append(set())
        elif token == ")":
            closed.add(members := frozenset(opened.pop()))
            opened[-1] |= members
        elif token in ids:
            opened[-1].add(token)
    return closed


def pair_f1(a, b, ids):
    """Over the pairs that share a cluster of at most half of the documents."""
    a, b = (
        {pair for each in tree if len(each) <= len(ids) / 2 for pair in combinations(sorted(each), 2)}
        for tree in (a, b)
    )
    return 2 * len(a & b) / (len(a) + len(b))


def robinson_foulds(a, b, ids):
    """The splits that only one of the unrooted trees has, over 2n - 3, as in the thesis."""
    a, b = (
        {frozenset([each, ids - each]) for each in tree if 1 < len(each) < len(ids) - 1} for tree in (a, b)
    )
    return len(a ^ b) / (2 * len(ids) - 3)


def trees(data, sets=SETS):
    scores = {}
    for name in sets:
        documents, annotations = bookmarks(data, name)
        ids, folder = frozenset(each.id for each in documents), data / "clustering" / name
        experts = [clusters_in(path.read_text(), ids) for path in sorted(folder.glob("expert*.nwk"))]
        texts = {
            method: [newick(cluster(documents, annotations, "en", method, seed).tree) for seed in seeds]
            for method, seeds in {"communities": SEEDS, "light": [0], "heavy": [0]}.items()
        }
        texts |= {
            f"the thesis's {path.stem}": [path.read_text()] for path in sorted(folder.glob("*-full.nwk"))
        }
        texts["no cluster"] = [""]
        pairs = {
            key: [(clusters_in(t, ids), e) for t in each for e in experts] for key, each in texts.items()
        }
        if len(experts) > 1:
            pairs["experts among themselves"] = list(combinations(experts, 2))
        for key, each in pairs.items():
            both = [mean(score(a, b, ids) for a, b in each) for score in (pair_f1, robinson_foulds)]
            scores.setdefault(key, {})[name] = both
    rows = [
        [key, *(found[name][0] if name in found else "" for name in sets)]
        + [mean(found[name][i] for name in sets[1:]) for i in (0, 1)]
        for key, found in scores.items()
    ]
    table(["Tree", *(f"F1 {name}" for name in sets), "Pair F1, eval", "Robinson-Foulds, eval"], rows)


def expert_clusters(node, numbers):
    """The documents of each cluster, the rest of its parent's, and its label."""

    def members(node):
        own = [numbers[id] for id in [f"D_{node['id']}"] if "icon" in node and id in numbers]
        return own + [each for child in node["children"] for each in members(child)]

    for child in node["children"]:
        if "icon" not in child:
            yield (
                members(child),
                sorted({*members(node)} - {*members(child)}),
                child["concepts"].lower().split(),
            )
            yield from expert_clusters(child, numbers)


def labels(data):
    similarity = wordnet(data)
    synsets = {iri.partition("synset-")[2].lower(): i for iri, i in similarity.ontology.positions.items()}
    rows = {"default": [], "published (heavy)": []}
    for name in SETS:
        documents, annotations = bookmarks(data, name)
        namer = Namer(Texts(documents, "en"), annotations)
        numbers, means = {each.id: i for i, each in enumerate(documents)}, []
        for path in sorted((data / "clustering" / name).glob("expert*.json")):
            scores = []
            for members, others, label in expert_clusters(json.loads(path.read_bytes())[0], numbers):
                gold = Rows.of([[synsets[each] for each in label if each in synsets]])
                sets = Rows.of(filter(len, annotations.of(members)))
                if sets.size and len(gold.values):
                    tallies = namer.tally(members), namer.tally(members + others)
                    ours = namer.label(annotations, members, *tallies), published_label(similarity, sets)
                    scores.append([similarity.sets(np.array(each, np.int32), gold)[0] for each in ours])
            means.append(np.mean(scores, axis=0))
        for row, score in zip(rows.values(), np.mean(means, axis=0).tolist(), strict=True):
            row.append(score)
    table(
        ["Labels", *SETS, "Semantic score, eval"], [[key, *row, mean(row[1:])] for key, row in rows.items()]
    )


def levels(data):
    with Collection(stored(data, "astro", "uat")) as collection:
        print("\n".join(outline(collection.clusters().tree, 2, 0)))


def speed(data):
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_distances

    ours = measure(*KGSERVER, "cluster", "--data", stored(data, "astro", "uat"))
    texts = [f"{each['title']} {each['abstract']}" for each in records(data / "pool/astro.jsonl.gz")]
    vectors = TfidfVectorizer(stop_words="english").fit_transform(texts)
    start = time.perf_counter()
    linkage(squareform(cosine_distances(vectors), checks=False), "average")
    theirs = time.perf_counter() - start
    table(
        ["Abstracts", "`kgserver cluster`, s", "MB", "scipy, s", "Ratio"],
        [[len(texts), ours.seconds, round(ours.megabytes), theirs, ours.seconds / theirs]],
    )


if __name__ == "__main__":
    main(trees, labels, levels, speed)
