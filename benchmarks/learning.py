"""Ontologies learnt from Reuters-21578, astronomy abstracts and Cranfield."""

import re
from collections import Counter
from contextlib import contextmanager
from statistics import mean

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

from common import main, records, scratch, table
from kg_indexing.learning.learner import learn
from kg_indexing.phrases import term_key
from kg_indexing.records import Record
from kg_indexing.text import clean
from kg_ontologies.compiler import load_ontology
from kg_search.clustering.tree import Leaf
from kg_search.ranking.evaluation import read_test_set
from kgserver import Collection

TABLE_1 = """poison pill, puerto rico, margaret thatcher, eastman kodak, brace jovanovich, karl otto,
phelps dodge, dean witter, costa rica, jardine matheson, hernandez grisanti, kidder peabody, hoechst celanese,
marlin fitzwater, protein meals, jorio dauster, helmut kohl, caspar weinberger, nova scotia, crazy eddie,
societe generale, prudential bache, honeywell bull, asher edelman, goldman sachs, theodore cross,
carter hawley, jacques delors, panama canal, lloyd bentsen, depletion allowance, jose sarney"""
"""The best bigrams of Reuters-21578, as Sellah and Hilaire list them."""


def pool(data, name):
    return [Record(**fields) for fields in records(data / f"pool/{name}.jsonl.gz")]


@contextmanager
def holding(documents):
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        collection.add(documents)
        yield collection


def bigrams(data):
    theirs = set(re.split(r",\s", TABLE_1))
    ours = learn(pool(data, "reuters"), "en", unit="words").bigrams
    lists = {"our best": ours, "of those, clusters of their own": [each for each in ours if each.clustered]}
    rows = [[key, len(found), len(theirs & {each.text for each in found})] for key, found in lists.items()]
    table(["Bigrams", "Count", f"Of the paper's {len(theirs)}"], rows)


def leaves(node):
    return [node.id] if isinstance(node, Leaf) else [id for child in node.children for id in leaves(child)]


def documents(data):
    """Top-level clusters against the topic, over the articles with just one. Outliers are one cluster."""
    articles = pool(data, "reuters")
    topics = {each.id: each.topics[0] for each in articles if len(each.topics) == 1}
    vectors = TfidfVectorizer(stop_words="english", min_df=2).fit_transform(
        " ".join(a.texts) for a in articles
    )

    def nmi(clusters):
        return normalized_mutual_info_score(list(topics.values()), [clusters[id] for id in topics])

    def k_means(count, seed):
        found = KMeans(count, random_state=seed).fit_predict(vectors)
        return nmi(dict(zip((each.id for each in articles), found, strict=True)))

    rows = []
    for unit in ("terms", "words"):
        with holding(articles) as collection:
            collection.learn(unit=unit, load=True)
            for method in ("communities", "silhouette", "louvain"):
                tops = enumerate(collection.clusters(method=method).tree.children)
                clusters = {id: -1 if isinstance(top, Leaf) else i for i, top in tops for id in leaves(top)}
                count = len(set(clusters.values()))
                rows.append(
                    [unit, method, count, nmi(clusters), mean(k_means(count, seed) for seed in range(3))]
                )
    table(["Learnt from", "Method", "Clusters", "NMI", "k-means on tf-idf"], rows)


def terms(data):
    """Labels are compared whatever their case, number, spelling and hyphens."""
    abstracts, uat = pool(data, "astro"), load_ontology(data / "ontologies/uat.rdf.gz")
    known = {term_key(label, "en") for label in uat.terms}
    long = {key for key in known if " " in key}
    longest, uses = max(key.count(" ") for key in long) + 1, Counter()
    for abstract in abstracts:
        words = term_key(clean(f"{abstract.title}. {abstract.abstract}").text, "en").split()
        runs = (" ".join(words[i : i + n]) for n in range(2, longest + 1) for i in range(len(words)))
        uses.update(long.intersection(runs))
    frequent = {key for key, count in uses.items() if count >= 20}
    concepts = learn(abstracts, "en").concepts
    learnt = [
        {term_key(label, "en") for label in [each.label, *each.alternatives]}
        for each in concepts
        if not each.representatives
    ]
    recovered = frequent & set().union(*learnt)
    table(
        ["Concepts", "Terms", "Terms that UAT has", "Frequent multi-word UAT labels", "Recovered", "Share"],
        [
            [
                len(concepts),
                len(learnt),
                sum(bool(keys & known) for keys in learnt),
                len(frequent),
                len(recovered),
                len(recovered) / len(frequent),
            ]
        ],
    )


def search(data):
    folder = data / "retrieval/cranfield"
    corpus = [each for each in records(folder / "corpus.jsonl.gz") if each["title"] or each["text"]]
    test_set = read_test_set(folder)
    with holding([Record(id=d["_id"], title=d["title"], abstract=d["text"]) for d in corpus]) as collection:
        rows = [["none", collection.evaluate_search(*test_set).mean.ndcg_at_10]]
        for unit in ("terms", "words"):
            collection.learn(unit=unit, load=True)
            rows.append([f"learnt from {unit}", collection.evaluate_search(*test_set).mean.ndcg_at_10])
    table(["Ontology", "nDCG@10"], rows)


if __name__ == "__main__":
    main(bigrams, documents, terms, search)
