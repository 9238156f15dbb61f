"""Search: ranking on four test sets, recall of the approximate vector search, and speed at 100,000."""

import json
import subprocess
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from unittest.mock import patch

import numpy as np

import corpora
import kgserver
from common import cached, main, peer, records, table
from kg_search.ranking.candidates import Candidates
from kg_search.ranking.evaluation import evaluate, read_test_set
from kg_search.ranking.fusion import WEIGHTS
from kg_search.ranking.reading import WORD, read

SETS = {"cacm": "cso", "cfc": "mesh", "cranfield": "wordnet", "scifact": "mesh"}
DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


def encoded(data, name, ontology, documents):
    """A collection with real vectors, which take minutes to make."""

    def build(folder):
        with kgserver.Collection(folder) as collection:
            collection.add_ontology(corpora.ontology(data, ontology))
            collection.add(documents())

    return kgserver.Collection(cached(name, build))


@contextmanager
def test_sets(data):
    """Each set's collection, queries and judgements."""
    with ExitStack() as stack:
        sets = {}
        for name, ontology in SETS.items():
            folder = data / "retrieval" / name

            def documents(folder=folder):
                return [
                    {"id": r.pop("_id"), "abstract": r.pop("text"), **r}
                    for r in records(folder / "corpus.jsonl.gz")
                ]

            collection = stack.enter_context(encoded(data, name, ontology, documents))
            sets[name] = collection, *read_test_set(folder)
        yield sets


class Trial:
    """One set's candidates, to be ranked under any weights."""

    def __init__(self, collection, queries, judgements, encoder):
        snapshot, space = collection.snapshot, collection._embeddings.space if encoder else None
        self.grades = [judgements[id] for id in queries]
        self.pools = [
            Candidates(snapshot, read(snapshot, q), "hybrid", space).pool() for q in queries.values()
        ]
        ids = dict(zip(snapshot.numbers.tolist(), (record.id for record in snapshot.stream()), strict=True))
        self.ids = [[ids[number] for number in pool.numbers.tolist()] for pool in self.pools]
        self.gains = np.zeros((len(self.pools), max(map(len, self.ids))))
        for row, (ids, grades) in enumerate(zip(self.ids, self.grades, strict=True)):
            ideal = sorted(grades.values(), reverse=True)[:10]
            self.gains[row, : len(ids)] = [grades.get(id, 0) for id in ids] / (
                ideal @ DISCOUNTS[: len(ideal)]
            )

    def judge(self, weights):
        """The function from a vector of weights to nDCG@10, with feedback as these weights give it."""
        signals = np.zeros((*self.gains.shape, len(weights)), np.float32)
        for row, pool in enumerate(self.pools):
            found = pool.fed_back(weights)
            for column, name in enumerate(weights):
                signals[row, : len(pool.numbers), column] = found.get(name, 0)

        def ndcg(vector):
            scores = (signals.reshape(-1, len(vector)) @ np.float32(vector)).reshape(self.gains.shape)
            best = np.argsort(-scores)[:, :10]
            return float(np.mean(np.take_along_axis(self.gains, best, axis=1) @ DISCOUNTS))

        return ndcg

    def ndcg(self, weights):
        return self.judge(weights)([*weights.values()])


def fit(trials):
    """The cross-entropy method, from even weights: draw some at random, and move to the mean of the best."""
    random, names, weights = np.random.default_rng(0), list(WEIGHTS), np.full(len(WEIGHTS), 0.15)
    for spread in (1.0, 0.8, 0.6, 0.5):
        judges = [trial.judge(dict(zip(names, weights, strict=True))) for trial in trials]
        drawn = weights * random.lognormal(0, spread, (200, len(names)))
        drawn *= weights.sum() / drawn.sum(axis=1, keepdims=True)
        weights = drawn[np.argsort([-sum(judge(each) for judge in judges) for each in drawn])[:20]].mean(
            axis=0
        )
    return dict(zip(names, weights.tolist(), strict=True))


def held_out(trials, folds, names=tuple(WEIGHTS)):
    """Each set's nDCG@10 with and without the encoder, by these signals under the weights of its fold."""
    kept = [{name: weights[name] for name in names} for weights in folds]
    return np.array([[trial.ndcg(w) for trial in pair] for pair, w in zip(trials, kept, strict=True)]).T


def row(name, values):
    return [name, *map(float, values), float(np.mean(values))]


def quality(data):
    with test_sets(data) as sets:

        def shipped(mode, encoder):
            return [
                evaluate(c.snapshot, c._embeddings.space if encoder else None, *test, mode).mean.ndcg_at_10
                for c, *test in sets.values()
            ]

        trials = [[Trial(*each, encoder) for encoder in (True, False)] for each in sets.values()]
        folds = [fit([trial for pair in trials if pair is not own for trial in pair]) for own in trials]
        with_encoder, without = held_out(trials, folds)
        rows = [
            row("concepts", shipped("concepts", False)),
            row("keywords", shipped("keywords", False)),
            row("hybrid, no encoder, set left out", without),
            row("hybrid, no encoder, shipped weights", shipped("hybrid", False)),
            row("hybrid, set left out", with_encoder),
            row("hybrid, shipped weights", shipped("hybrid", True)),
        ]
        table(["nDCG@10", *SETS, "mean"], rows)
        signals(trials, folds)
        fitted = fit([trial for pair in trials for trial in pair])
        print("Fitted on all four:", {name: round(weight, 2) for name, weight in fitted.items()}, end="\n\n")


def signals(trials, folds):
    """What each signal adds to words alone, and to all the others."""

    def mean(names):
        return held_out(trials, folds, names).mean(axis=1)

    words, every, rows = mean(["words"])[0], mean(WEIGHTS), []
    for name in list(WEIGHTS)[1:]:
        added = mean(["words", name])[0] - words, *(every - mean([n for n in WEIGHTS if n != name]))
        rows.append([name, *(f"{value:+.3f}" for value in added)])
    table(["signal", f"added to words ({words:.3f})", "added to all others", "the same, no encoder"], rows)


def titles(data, count):
    return [record["title"] for record in records(data / "pool" / "arxiv.jsonl.gz")[::-97][:count]]


def recall(data):
    """On the real vectors of 20,000 abstracts, with a shortlist of the same share as at 100,000."""
    pool = data / "pool" / "arxiv.jsonl.gz"
    with encoded(data, "recall", "physh", lambda: records(pool, 20_000)) as collection:
        snapshot, space = collection.snapshot, collection._embeddings.space
        encoder, stored = space.encoder, space.table
        exact, rows = stored.vectors(snapshot.numbers), []
        for name, words in (("titles", None), ("their first three words", 3)):
            kept = []
            for title in titles(data, 200):
                vector = encoder.encode(" ".join(title.split()[:words]))
                with patch("kg_indexing.vectors.table.SHORTLIST", 0):
                    found = stored.nearest(snapshot.digests, snapshot.numbers, vector, 100).numbers
                kept.append(np.isin(found, snapshot.numbers[np.argsort(-(exact @ vector))[:100]]).mean())
            rows.append([name, float(np.mean(kept))])
        table(["queries", "share of the exact top 100"], rows)


def timed(search, queries):
    """The mean milliseconds on the clock, and of all processors."""
    start = np.array([time.perf_counter(), time.process_time()])
    for query in queries:
        search(query)
    return 1000 * ([time.perf_counter(), time.process_time()] - start) / len(queries)


def milliseconds(search, queries):
    """The last ten queries only warm up."""
    timed(search, queries[-10:])
    return timed(search, queries[:-10])


BM25S = """
import bm25s, json, sys, time
texts, queries = json.load(sys.stdin)
options = dict(stopwords="en", show_progress=False)
index = bm25s.BM25()
index.index(bm25s.tokenize(texts, **options), show_progress=False)
start = time.perf_counter()
for query in queries:
    index.retrieve(bm25s.tokenize(query, **options), k=100, show_progress=False)
print(1000 * (time.perf_counter() - start) / len(queries))
"""


def texts(data):
    return [f"{record['title']} {record['abstract']}" for record in records(data / "pool" / "arxiv.jsonl.gz")]


def speed(data):
    """Lean is without facets and explanations: the ranking, the exact total and the ten records."""
    queries = titles(data, 510)
    with (
        corpora.copy(corpora.stored(data, "arxiv", "physh")) as folder,
        kgserver.Collection(folder) as collection,
    ):
        encoder, stored = collection._embeddings.space.encoder, collection._embeddings.space.table
        vectors = stored.vectors(collection.snapshot.numbers)
        given = json.dumps([texts(data), queries]).encode()
        bm25s = float(subprocess.check_output([peer("python"), "-c", BM25S], input=given))
        peers = bm25s + milliseconds(lambda q: np.argpartition(vectors @ encoder.encode(q), -100), queries)
        lean = partial(collection.search, facets=False, explain=False)
        times = {
            "bm25s, the encoder and an exact scan": peers,
            "hybrid, lean": milliseconds(lean, queries),
            "hybrid, with facets and explanations": milliseconds(collection.search, queries),
            "keywords, lean": milliseconds(partial(lean, mode="keywords"), queries),
            "lean, first after adding a document": after_adding(collection, lean, queries[:30]),
            "with facets and explanations, the same": after_adding(
                collection, collection.search, queries[30:60]
            ),
        }
    table(
        ["a title as the query", "ms", "processor ms", "times the peer's speed"],
        [[name, *each.tolist(), float(peers[0] / each[0])] for name, each in times.items()],
    )


def after_adding(collection, search, queries):
    times = []
    for query in queries:
        collection.add([{"id": query, "title": query}], wait=False)
        times.append(timed(search, [query]))
    return np.median(times, axis=0)


def whoosh(data):
    """Building Whoosh's index takes about two minutes."""
    from whoosh import analysis, fields, index, qparser

    queries = [" ".join(WORD.findall(title.lower())) for title in titles(data, 60)]

    def build(folder):
        schema = fields.Schema(text=fields.TEXT(analysis.StemmingAnalyzer(), phrase=False))
        with index.create_in(folder, schema).writer(limitmb=512) as writer:
            for text in texts(data):
                writer.add_document(text=text)

    with index.open_dir(cached("whoosh", build)).searcher() as searcher:
        parser = qparser.QueryParser("text", searcher.schema, group=qparser.OrGroup)
        theirs, _ = milliseconds(lambda q: searcher.search(parser.parse(q), limit=10), queries)
    with kgserver.Collection(corpora.stored(data, "arxiv", "physh")) as collection:
        ours, _ = milliseconds(
            partial(collection.search, mode="keywords", facets=False, explain=False), queries
        )
    table(["Whoosh, ms", "keywords, ms", "times as fast"], [[theirs, ours, theirs / ours]])


if __name__ == "__main__":
    main(quality, recall, speed, whoosh)
