"""Fit the blends of the check on reuse/, and rewrite kg_search/check/blends.json.

The evidence is the product's own. reuse.py fits in the same way on four fifths, and scores the rest.
"""

import json
import random
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.special import expit

from common import main, records, scratch
from kg_indexing.records import Record
from kg_indexing.text import sentences
from kg_search.check.blends import Blend
from kg_search.check.checker import Checker
from kg_search.check.reuse import Neighbourhood
from kgserver import Collection

BLENDS = Path(__file__).parents[1] / "search/kg_search/check/blends.json"
NEAREST = 3  # candidates of an innocent text that serve as examples
PENALTY = 2.0
SHARPNESS = 3  # of the soft maximum over an example's candidates and blends
LOWERING = ("crowding", "missing_", "length", "source_length")  # all other evidence can only raise a score

# Blends that are fitted together, and the share of innocent texts (for ideas, new papers) that they may flag.
ALARMS = {
    ("whole, among rivals",): 0.004,
    ("whole, alone",): 0.006,
    ("part, among rivals",): 0.001,
    ("part, alone",): 0.002,
    ("idea, standing out", "idea, complete"): 0.009,
    ("idea, alone",): 0.009,
    ("zones",): 0.001,
}


class Example(NamedTuple):
    """A text, with the evidence of its candidates by blend. If it is positive, one of them should pass."""

    submission: int
    evidence: list[tuple[str, dict[str, float]]]
    positive: bool
    sets_threshold: bool = False

    def only(self, *prefixes: str) -> "Example":
        return self._replace(evidence=[pair for pair in self.evidence if pair[0].startswith(prefixes)])


def split(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def wording_example(checker: Checker, number: int, text: str, source: str | None) -> Example:
    """Against the source, or against the nearest documents: as in a check, and as in a comparison."""
    ours, evidence = checker.submit(Record(abstract=text)), []
    near = checker.stored_near(ours)
    settings = Neighbourhood(ours.wording, [other.wording for other in near]), Neighbourhood(ours.wording)
    for other in [other for other in near if other.record.id == source] if source else near[:NEAREST]:
        among, alone = (setting.overlap(other.wording).evidence for setting in settings)
        evidence += (among | alone).items()
    return Example(number, evidence, bool(source))


def wording_examples(checker: Checker, submissions: list[dict]):
    """Each submission as it is and cut short, and a few sentences of each rewrite put into a new paper."""
    chance = random.Random(0)
    hosts = [split(each["abstract"]) for each in submissions if each["kind"] == "new-paper"]
    for number, submission in enumerate(submissions):
        text, source = submission["abstract"], submission["source"]
        whole = wording_example(checker, number, text, source)
        yield whole.only("whole") if source else whole._replace(sets_threshold=True)
        if submission["kind"] == "human-summary":  # a few of its sentences may owe nothing to the source
            continue
        start = chance.randrange(max(1, len(split(text)) - 2))
        excerpt = split(text)[start : start + chance.choice((2, 3))]
        short = wording_example(checker, number, " ".join(excerpt), source)
        yield short.only("whole") if source else short
        if source:
            host = chance.choice(hosts)
            yield wording_example(checker, number, " ".join(host[:2] + excerpt + host[2:]), source).only(
                "part"
            )


def idea_examples(checker: Checker, submissions: list[dict]):
    """The data does not say which paper a `same-title` text was written for: any candidate may be it."""
    for number, given in enumerate(submissions):
        if given["kind"] in ("same-title", "new-paper"):
            submission, evidence = checker.submit(Record(abstract=given["abstract"])), []
            near, alike = checker.stored_near(submission), checker.stored_alike(submission)
            for finding in checker.findings(submission, near, alike):
                alone = replace(finding, overlap=replace(finding.overlap, rivals=[]))
                evidence += (finding.idea_evidence | alone.idea_evidence).items()
            positive = given["kind"] == "same-title"
            yield Example(number, evidence, positive, sets_threshold=not positive)


def all_examples(snapshot, submissions: list[dict]) -> list[Example]:
    checker = Checker(snapshot)
    return [*wording_examples(checker, submissions), *idea_examples(checker, submissions)]


def logistic(examples: list[Example]) -> dict[str, Blend]:
    """Regression on each example's best margin. Signs are fixed, so more evidence never lowers a score."""
    rows, owners = defaultdict(list), defaultdict(list)
    for owner, example in enumerate(examples):
        for name, evidence in example.evidence:
            rows[name].append(evidence)
            owners[name].append(owner)
    values = [np.array([[*row.values()] for row in each]) for each in rows.values()]
    centres, scales = [each.mean(0) for each in values], [each.std(0) + 1e-9 for each in values]
    blocks = [np.c_[(v - c) / s, np.ones(len(v))] for v, c, s in zip(values, centres, scales, strict=True)]
    x, owner = block_diag(*blocks), np.concatenate([*owners.values()])
    y = np.array([example.positive for example in examples])
    features = [feature for each in rows.values() for feature in [*each[0], ""]]
    signs = np.array([-1 if feature.startswith(LOWERING) else int(bool(feature)) for feature in features])

    def loss(w):
        raised, penalised = np.exp(np.clip(SHARPNESS * (x @ w), -600, 600)), w * abs(signs)
        total = np.bincount(owner, raised)
        z = np.log(total) / SHARPNESS
        cost = np.logaddexp(0, z).sum() - z @ y + PENALTY / 2 * penalised @ penalised
        return cost, x.T @ (((expit(z) - y) / total)[owner] * raised) + PENALTY * penalised

    bounds = [{-1: (-5, 0), 0: (None, None), 1: (0, 5)}[sign] for sign in signs]
    fitted = minimize(loss, np.where(signs, 0.3 * signs, -4.0), jac=True, bounds=bounds).x
    parts, blends = np.split(fitted, np.cumsum([block.shape[1] for block in blocks])[:-1]), {}
    for (name, each), part, centre, scale in zip(rows.items(), parts, centres, scales, strict=True):
        weights = np.where(abs(part[:-1]) > 0.01, part[:-1] / scale, 0).round(3)
        kept = {feature: weight for feature, weight in zip(each[0], weights.tolist(), strict=True) if weight}
        blends[name] = Blend(float(part[-1] - weights @ centre), kept)
    return blends


def fit(examples: list[Example]) -> dict[str, Blend]:
    blends = {}
    for names, rate in ALARMS.items():
        chosen = [each for example in examples if (each := example.only(*names)).evidence]
        fitted = logistic(chosen)
        margins = [
            max(fitted[n].margin(e) for n, e in each.evidence) for each in chosen if each.sets_threshold
        ]
        tried = ("whole",) if names[0].startswith(("whole", "part")) else ("zones",)
        innocent = sum(each.sets_threshold and bool(each.only(*tried).evidence) for each in examples)
        threshold = np.interp(rate * innocent - 0.5, range(len(margins)), sorted(margins, reverse=True))
        blends |= {n: Blend(round(float(b.intercept - threshold), 3), b.weights) for n, b in fitted.items()}
    return blends


@contextmanager
def reuse_collection(data: Path):
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        for name in ("mesh", "cso"):
            collection.add_ontology(data / f"ontologies/{name}.ttl.gz")
        collection.add(data / "reuse/corpus.jsonl.gz")
        yield collection


def save(blends: dict[str, Blend]) -> None:
    BLENDS.write_text(json.dumps({name: asdict(blend) for name, blend in blends.items()}, indent=2) + "\n")


def blends(data: Path) -> None:
    with reuse_collection(data) as collection:
        save(fit(all_examples(collection.snapshot, records(data / "reuse/submissions.jsonl.gz"))))


if __name__ == "__main__":
    main(blends)
