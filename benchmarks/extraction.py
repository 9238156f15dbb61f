"""Concept extraction: accuracy on HPO mentions, ontology fit across fields, and speed."""

import time
from collections.abc import Callable
from pathlib import Path

import spacy
from spacy.matcher import PhraseMatcher

from common import main, records, table
from kg_indexing.extraction.extractor import Extractor
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.records import Record
from kg_ontologies.compiler import load_ontology
from kg_ontologies.hierarchy import descendants
from kg_ontologies.ontology import Ontology
from kg_search.fit import fit_records

PHENOTYPES = "http://purl.obolibrary.org/obo/HP_0000118"


def phrase_matcher(ontology: Ontology) -> Callable[[str], set[int]]:
    """The baseline: spaCy's own tokenizer and matcher, on labels and synonyms in lower case."""
    nlp = spacy.blank("en")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    for term, concept in zip(ontology.terms, ontology.term_concepts, strict=True):
        matcher.add(str(concept), [nlp.make_doc(term)])
    return lambda text: {int(s.label_) for s in spacy.util.filter_spans(matcher(nlp(text), as_spans=True))}


def abstracts(path: Path, limit: int) -> list[Record]:
    return [Record(title=r.get("title", ""), abstract=r["abstract"]) for r in records(path, limit)]


def mentions(data: Path) -> None:
    hpo = load_ontology(data / "ontologies/hpo.obo.gz")
    scored = set(descendants(hpo, hpo.positions[PHENOTYPES]).tolist())
    gold = records(data / "mentions/hpo.jsonl.gz")

    def current(iris: list[str]) -> set[int]:
        return {int(hpo.successors[hpo.positions[iri]]) for iri in iris if iri in hpo.positions}

    def scores(found: list[set[int]], part: slice) -> tuple[float, float, float]:
        right = given = wanted = 0
        for record, concepts in zip(gold[part], found[part], strict=True):
            counted = scored - current(record["nested"])
            truth, guess = current(record["subjects"]) & counted, concepts & counted
            right, given, wanted = right + len(truth & guess), given + len(guess), wanted + len(truth)
        return right / given, right / wanted, 2 * right / (given + wanted)

    extracted = Extractor([Lexicon.build(hpo)], "en").extract([Record(abstract=r["abstract"]) for r in gold])
    ours = [{mention.concept for mention in found} for (found,) in extracted]
    baseline = list(map(phrase_matcher(hpo), (record["abstract"] for record in gold)))
    rows = [
        ("kgserver", "even, used in development", *scores(ours, slice(0, None, 2))),
        ("kgserver", "odd, held out", *scores(ours, slice(1, None, 2))),
        ("kgserver", f"all {len(gold)}", *scores(ours, slice(None))),
        ("PhraseMatcher", f"all {len(gold)}", *scores(baseline, slice(None))),
    ]
    table(["extractor", "abstracts", "precision", "recall", "micro F1"], rows)


def fit(data: Path) -> None:
    pools = {name: abstracts(data / f"pool/{name}.jsonl.gz", 1000) for name in ("astro", "pubmed", "reuters")}
    rows = []
    for name in ("uat", "mesh", "stw"):
        lexicon = Lexicon.build(
            load_ontology(data / f"ontologies/{name}.{'rdf' if name == 'uat' else 'ttl'}.gz")
        )
        rows.append((name, *(fit_records(pool, lexicon, 0).phrase_coverage for pool in pools.values())))
    table(["phrase coverage", *pools], rows)


def speed(data: Path) -> None:
    """CPU time on one core. The first pass fills the caches; the second is what a long load settles to."""
    rows = []
    for file, pool in (("uat.rdf.gz", "astro"), ("physh.ttl.gz", "arxiv"), ("mesh.ttl.gz", "pubmed")):
        ontology, texts = (
            load_ontology(data / "ontologies" / file),
            abstracts(data / f"pool/{pool}.jsonl.gz", 6000),
        )
        start = time.process_time()
        extractor = Extractor([Lexicon.build(ontology)], "en")
        times = [time.process_time()]
        for _ in range(2):
            for batch in range(0, len(texts), 250):
                extractor.extract(texts[batch : batch + 250])
            times.append(time.process_time())
        baseline, began = phrase_matcher(ontology), time.process_time()
        for record in texts:
            baseline(f"{record.title}\n{record.abstract}")
        spent = (times[1] - times[0], times[2] - times[1], time.process_time() - began)
        first, second, peer = (1000 * seconds / len(texts) for seconds in spent)
        rows.append((f"{ontology.name}, {pool}", times[0] - start, first, second, peer, peer / first))
    table(["", "build, s", "first pass, ms", "second pass, ms", "PhraseMatcher, ms", "ratio"], rows)


if __name__ == "__main__":
    main(mentions, fit, speed)
