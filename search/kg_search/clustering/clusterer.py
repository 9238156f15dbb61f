"""Documents to a labelled tree, by any of the methods."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from kg_indexing.records import Record
from kg_ontologies.arrays import Ints
from kg_ontologies.errors import InputError
from kg_search.clustering import Method, flat
from kg_search.clustering.agglomerative import agglomerate, flatten
from kg_search.clustering.communities import assign, divide, subdivide
from kg_search.clustering.features import Annotations, Texts, document_vectors
from kg_search.clustering.naming import Namer
from kg_search.clustering.tree import Clustering, Group

SAMPLES = {"communities": 10_000, "light": 1000, "heavy": 200, "silhouette": 3000, "louvain": 3000}
"""Past this many documents, each method builds its tree on a sample."""


def cluster(
    records: Iterable[Record],
    annotations: Annotations | None,
    language: str,
    method: Method = "communities",
    seed: int = 0,
    max_size: int | None = None,
) -> Clustering:
    if method not in SAMPLES:
        raise InputError(f"There is no clustering method {method!r}. Choose one of: {', '.join(SAMPLES)}.")
    if not 0 <= seed < 2**32:
        raise InputError(f"{seed} cannot be a seed. Give a number from 0 to 4294967295.")
    if max_size is not None and (max_size < 2 or method != "communities"):
        raise InputError("A cluster's greatest size must be 2 or more, and needs the default method.")
    if annotations is None and method != "communities":
        raise InputError(
            f"The method {method} compares concepts, and no ontology is loaded. Use the default method,"
            " add an ontology, or make one with `kgserver ontology learn`."
        )
    texts = Texts(records, language)
    vectors, size = document_vectors(texts, annotations), len(texts.leaves)
    documents = np.arange(size, dtype=np.int32)
    sample = np.sort(np.random.default_rng(seed).permutation(documents)[: SAMPLES[method]])
    root = _tree(method, vectors, annotations, sample, seed)
    assign(root, vectors, np.setdiff1d(documents, sample))
    if max_size:
        subdivide(root, vectors, seed, max_size)

    notes = []
    if sampled := len(sample) if len(sample) < size else None:
        notes.append(f"The tree was built on {sampled:,} of the {size:,} documents. The rest were assigned.")
    if annotations is None:
        notes.append("No ontology is loaded, so the clusters are named by their words.")
    elif bare := int((np.diff(annotations.concepts.starts) == 0).sum()):
        notes.append(f"Documents with no concept: {bare:,}.")
    tree = Namer(texts, annotations).describe(root)
    return Clustering(
        tree, annotations.measure.ontology.name if annotations else None, language, method, sampled, notes
    )


def _tree(
    method: Method, vectors: sparse.csr_array, annotations: Annotations | None, sample: Ints, seed: int
) -> Group:
    if method == "communities" or annotations is None:
        return divide(vectors, sample, seed)
    annotated = sample[np.diff(annotations.concepts.starts)[sample] > 0]
    if len(annotated) < 3:
        return Group(sample.tolist())
    if method in ("light", "heavy"):
        root = flatten(
            agglomerate(annotations.measure, annotations.of(annotated), method == "heavy"), annotated.tolist()
        )
    else:
        topics = flat.topic_vectors(annotations)[annotated]
        parts = flat.by_silhouette(topics) if method == "silhouette" else flat.by_louvain(topics, seed)
        root = Group(
            groups=[Group(annotated[part].tolist()) for part in parts if 1 < len(part) < len(annotated)]
        )
    assign(root, vectors, np.setdiff1d(sample, root.members()))
    return root
