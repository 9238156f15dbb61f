"""The check: what it finds in reuse/, how its thresholds carry to other collections, and what it costs.

Found: the verdict is `copied` or `reworded` and the first match is the source. False alarm: that verdict
for a submission with no source.
"""

import random
import statistics
import time
import zlib
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import tantivy
from sklearn.feature_extraction.text import TfidfVectorizer

from common import cached, main, records, scratch, table
from fit_reuse import all_examples, fit, reuse_collection, split
from kg_indexing.records import Record
from kg_search.check.checker import Checker
from kg_search.check.results import REUSED
from kgserver import Collection

FOLDS = 5
REUSE_KINDS = ("llm-polish", "llm-rewrite", "human-rewrite", "human-summary")
INNOCENT_KINDS = ("source-absent", "same-title", "new-paper")
ROWS = [*REUSE_KINDS, "all reuse found", *INNOCENT_KINDS, "all false alarms"]
ROWS += ["same-title as same_idea", "new-paper as same_idea"]
LOOK_ALIKES = str.maketrans("aceiopsxy", "асеіорѕху")


def submissions_of(data: Path) -> list[dict]:
    return records(data / "reuse/submissions.jsonl.gz")


def outcome(checked) -> tuple[str, str | None]:
    return checked.verdict, checked.matches[0].id if checked.matches else None


def rates(submissions: list[dict], outcomes: list[tuple[str, str | None]]) -> list[str]:
    """A column of ROWS."""
    pairs = list(zip(submissions, outcomes, strict=True))

    def share(kinds, verdicts=REUSED):
        chosen = [
            v in verdicts and s["source"] in (None, first) for s, (v, first) in pairs if s["kind"] in kinds
        ]
        return f"{np.mean(chosen):.1%}"

    column = []
    for kinds in (REUSE_KINDS, INNOCENT_KINDS):
        column += [*(share([kind]) for kind in kinds), share(kinds)]
    return column + [share([kind], ["same_idea"]) for kind in INNOCENT_KINDS[1:]]


def show(columns: dict[str, list[str]]) -> None:
    table(["", *columns], zip(ROWS, *columns.values(), strict=True))


def baseline(submissions: list[dict], best: list[tuple[float, str]]) -> list[str]:
    """One score, given the best thresholds there are: 1% false alarms, and 2% of new papers for ideas."""

    def outcomes(verdict, kinds, rate):
        scores = sorted(score for s, (score, _) in zip(submissions, best, strict=True) if s["kind"] in kinds)
        threshold = scores[-int(rate * len(scores)) - 1]
        return [(verdict if score > threshold else "clear", first) for score, first in best]

    reuse = rates(submissions, outcomes("copied", INNOCENT_KINDS, 0.01))
    return reuse[:-2] + rates(submissions, outcomes("same_idea", ["new-paper"], 0.02))[-2:]


def jaccard(a: str, b: str) -> float:
    ours, theirs = ({text[i : i + 8] for i in range(len(text) - 7)} for text in (a.lower(), b.lower()))
    return len(ours & theirs) / len(ours | theirs)


def quality(data: Path) -> None:
    """The paper's score and the 8-grams rank the check's own matches; tf-idf ranks the whole corpus."""
    submissions, corpus = submissions_of(data), records(data / "reuse/corpus.jsonl.gz")
    texts = [each["abstract"] for each in submissions]
    folds = [zlib.crc32((each["source"] or each["id"]).encode()) % FOLDS for each in submissions]
    with reuse_collection(data) as collection:
        examples = all_examples(collection.snapshot, submissions)
        fitted = [fit([each for each in examples if folds[each.submission] != fold]) for fold in range(FOLDS)]
        checker, shipped, held_out = Checker(collection.snapshot), [], []
        for text, fold in zip(texts, folds, strict=True):
            unseen = replace(checker, blends=fitted[fold])
            submission = unseen.submit(Record(abstract=text))
            near, alike = unseen.stored_near(submission), unseen.stored_alike(submission)
            findings = unseen.findings(submission, near, alike)
            held_out.append(outcome(unseen.judge(submission, findings)))
            shipped.append(checker.judge(submission, findings))
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    documents = tfidf.fit_transform(each["abstract"] for each in corpus).T.tocsr()
    cosines = ((row @ documents).toarray()[0] for row in tfidf.transform(texts))
    scores = {
        "perimeter alone": [max((m.perimeter, m.id) for m in checked.matches) for checked in shipped],
        "tf-idf cosine": [(row.max(), corpus[row.argmax()]["id"]) for row in cosines],
        "8-grams": [
            max((jaccard(c.submission.abstract, m.abstract), m.id) for m in c.matches) for c in shipped
        ],
    }
    columns = {"cross-validated": held_out, "shipped": list(map(outcome, shipped))}
    show(
        {name: rates(submissions, outcomes) for name, outcomes in columns.items()}
        | {name: baseline(submissions, best) for name, best in scores.items()}
    )


@contextmanager
def collection_of(documents):
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        collection.add(documents)
        yield collection


def small(data: Path) -> None:
    """With no ontology. The 50 documents, and the other text of `compare`, are the hardest that there are:
    each submission's source, or else its first match in the whole corpus."""
    submissions, corpus = submissions_of(data), {r["id"]: r for r in records(data / "reuse/corpus.jsonl.gz")}
    with collection_of(corpus.values()) as collection:
        whole = [outcome(collection.check(each["abstract"])) for each in submissions]
    pairs = [
        (s["abstract"], corpus[s["source"] or first])
        for s, (_, first) in zip(submissions, whole, strict=True)
    ]
    fifty = []
    for start in range(0, len(pairs), 50):
        with collection_of([other for _, other in pairs[start : start + 50]]) as collection:
            fifty += [outcome(collection.check(text)) for text, _ in pairs[start : start + 50]]
    with collection_of([]) as collection:
        compared = [(collection.compare(text, other).verdict, other["id"]) for text, other in pairs]
    columns = {f"{len(corpus):,} documents": whole, "50 documents": fifty, "compare, no documents": compared}
    show({name: rates(submissions, outcomes) for name, outcomes in columns.items()})


def hundred_thousand(data: Path) -> list[dict]:
    """The corpus, filled up from arXiv with papers that are neither in it nor submitted."""

    def opening(record: dict) -> str:
        return "".join(filter(str.isalpha, record["abstract"][:200].lower()))[:60]

    corpus = records(data / "reuse/corpus.jsonl.gz")
    known = set(map(opening, corpus + submissions_of(data)))
    others = [each for each in records(data / "pool/arxiv.jsonl.gz") if opening(each) not in known]
    return (corpus + others)[:100_000]


def large_collection(data: Path) -> Collection:
    def build(folder: Path) -> None:
        with Collection(folder, embedding_model="none") as collection:
            collection.add_ontology(data / "ontologies/cso.ttl.gz")
            collection.add(hundred_thousand(data))

    return Collection(cached("reuse-100000", build), embedding_model="none")


def large(data: Path) -> None:
    """With CSO. Some `source-absent` texts have their source among the papers from arXiv."""
    submissions, documents = submissions_of(data), hundred_thousand(data)
    with large_collection(data) as collection:
        show(
            {
                "100,000 documents": rates(
                    submissions, [outcome(collection.check(s["abstract"])) for s in submissions]
                )
            }
        )
        table(["", "all sources found"], attacks(collection, submissions, documents))


def attacks(collection: Collection, submissions: list[dict], documents: list[dict], count: int = 200):
    chance = random.Random(0)
    hosts = [split(each["abstract"]) for each in submissions if each["kind"] == "new-paper"]
    originals = [(each["id"], split(each["abstract"])) for each in chance.sample(documents, 2000)]
    rewrites = [
        (each["source"], split(each["abstract"])) for each in submissions if each["kind"] in REUSE_KINDS[:3]
    ]

    def taken(pool, sources: int, length: int):
        picked = chance.sample([each for each in pool if len(each[1]) >= 4], sources)
        starts = [chance.randrange(len(sentences) - length + 1) for _, sentences in picked]
        return [id for id, _ in picked], [
            s for (_, all), i in zip(picked, starts, strict=True) for s in all[i : i + length]
        ]

    def hosted(ids, sentences):
        host = chance.choice(hosts)
        return ids, host[:2] + sentences + host[2:]

    def changed(change):
        id, sentences = chance.choice([each for each in originals if len(each[1]) >= 4])
        return [id], change(sentences)

    makers = {
        "two copied sentences in a new paper": lambda: hosted(*taken(originals, 1, 2)),
        "three reworded sentences in a new paper": lambda: hosted(*taken(rewrites, 1, 3)),
        "two copied sentences from each of three": lambda: taken(originals, 3, 2),
        "three reworded sentences from each of three": lambda: taken(rewrites, 3, 3),
        "sentences shuffled": lambda: changed(lambda all: chance.sample(all, len(all))),
        "look-alike letters": lambda: changed(lambda all: [s.translate(LOOK_ALIKES) for s in all]),
        "invisible characters": lambda: changed(lambda all: ["\u200b".join(s) for s in all]),
    }
    for name, make in makers.items():
        found = 0
        for ids, sentences in (make() for _ in range(count)):
            matches = collection.check(" ".join(sentences)).matches
            found += {match.id for match in matches if match.verdict in REUSED} >= set(ids)
        yield name, f"{found / count:.1%}"


def speed(data: Path) -> None:
    """Beside one query of all of an abstract's words on a plain tantivy index of the same documents."""
    documents, texts = hundred_thousand(data), [each["abstract"] for each in submissions_of(data)[:300]]
    index = tantivy.Index(tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="en_stem").build())
    writer = index.writer(num_threads=1)
    for each in documents:
        writer.add_document(tantivy.Document(text=each["abstract"]))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def query(text: str) -> None:
        words = "".join(c if c.isalnum() else " " for c in text.lower())
        searcher.search(index.parse_query(words, ["text"]), 10, count=False)

    def milliseconds(call) -> float:
        times = []
        for text in texts:
            start = time.perf_counter()
            call(text)
            times.append(time.perf_counter() - start)
        return 1000 * statistics.median(times)

    with large_collection(data) as collection:
        ours, theirs = milliseconds(collection.check), milliseconds(query)
    table(["check, median ms", "BM25 query, median ms", "ratio"], [[ours, theirs, ours / theirs]])


if __name__ == "__main__":
    main(quality, small, large, speed)
