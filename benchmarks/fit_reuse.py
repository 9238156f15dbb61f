"""Fit the blends of the check on reuse/, and rewrite kg_search/check/blends.json.

    python benchmarks/fit_reuse.py DATA

The evidence is the product's own. reuse.py fits the same way on four fifths and scores the rest.
"""

import json
import random
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from common import main, records, scratch
from kg_indexing.records import Record
from kg_indexing.text import sentences
from kg_search.check.blends import Blend
from kg_search.check.checker import Checker
from kg_search.check.reuse import overlaps
from kgserver import Collection

BLENDS = Path(__file__).parents[1] / "search/kg_search/check/blends.json"
NEAREST = 3  # innocent candidates that each submission gives as examples
PENALTY = 2.0
ALARMS = {  # the share of innocent submissions that each blend may flag; for ideas, of new papers
    "whole, among rivals": 0.005,
    "whole, alone": 0.007,
    "part, among rivals": 0.001,
    "part, alone": 0.001,
    "idea, among rivals": 0.01,
    "idea, alone": 0.01,
    "zones": 0.001,
}
LOWERING = {"crowding", "missing_keywords", "missing_numbers", "length"}  # all other evidence can only raise


class Example(NamedTuple):
    submission: int
    evidence: dict[str, float]
    positive: bool
    sets_threshold: bool = False


def split(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def pairs(snapshot, text: str, source: str | None):
    """The evidence against the source, or against the nearest documents: as a check and as a comparison."""
    checker = Checker(snapshot, blends={})
    ours = checker.read(Record(abstract=text))
    near = checker.stored_near(ours)
    for place, overlap in enumerate(overlaps(ours.wording, [other.wording for other in near])):
        if near[place].record.id == source if source else place < NEAREST:
            yield from (overlap.evidence | overlaps(ours.wording, [near[place].wording])[0].evidence).items()


def idea_examples(snapshot, submissions: list[dict]) -> dict[str, list[Example]]:
    """The paper that a `same-title` text was written for is not given, so its nearest document stands in."""
    checker, examples = Checker(snapshot), defaultdict(list)
    for number, given in enumerate(submissions):
        if given["kind"] not in ("same-title", "new-paper"):
            continue
        submission, positive = (
            checker.submit(Record(abstract=given["abstract"])),
            given["kind"] == "same-title",
        )
        findings = checker.findings(
            submission, checker.stored_near(submission.text), checker.stored_alike(submission)
        )
        for finding in findings[:1] if positive else findings:
            [alone] = overlaps(finding.ours.wording, [finding.theirs.wording])
            for name, evidence in (
                finding.idea_evidence | replace(finding, overlap=alone).idea_evidence
            ).items():
                examples[name].append(Example(number, evidence, positive, sets_threshold=not positive))
    return examples


def wording_examples(snapshot, submissions: list[dict]) -> dict[str, list[Example]]:
    """Each submission as it is and cut short, and a few sentences of each rewrite put into a new paper."""
    chance, examples = random.Random(0), defaultdict(list)
    hosts = [split(each["abstract"]) for each in submissions if each["kind"] == "new-paper"]
    for number, submission in enumerate(submissions):
        text, source = submission["abstract"], submission["source"]
        for name, evidence in pairs(snapshot, text, source):
            if name.startswith("whole") or not source:
                examples[name].append(Example(number, evidence, bool(source), sets_threshold=not source))
        if submission["kind"] == "human-summary":  # a few of its sentences may owe nothing to the source
            continue
        start = chance.randrange(max(1, len(split(text)) - 2))
        excerpt = split(text)[start : start + chance.choice((2, 3))]
        for name, evidence in pairs(snapshot, " ".join(excerpt), source):
            if name.startswith("whole") or not source:
                examples[name].append(Example(number, evidence, bool(source)))
        if source:
            host = chance.choice(hosts)
            for name, evidence in pairs(snapshot, " ".join(host[:2] + excerpt + host[2:]), source):
                if name.startswith("part"):
                    examples[name].append(Example(number, evidence, True))
    return examples


def logistic(examples: list[Example]) -> Blend:
    """With each weight's sign fixed, so that more evidence never lowers a score."""
    names = list(examples[0].evidence)
    values = np.array([[each.evidence[name] for name in names] for each in examples])
    centre, scale = values.mean(0), values.std(0) + 1e-9
    x = np.column_stack([(values - centre) / scale, np.ones(len(values))])
    y = np.array([each.positive for each in examples])

    def loss(w):
        z, penalised = x @ w, np.append(w[:-1], 0)
        cost = np.logaddexp(0, z).sum() - z @ y + PENALTY / 2 * penalised @ penalised
        return cost, x.T @ (expit(z) - y) + PENALTY * penalised

    bounds = [(None, 0) if name in LOWERING else (0, None) for name in names] + [(None, None)]
    weights = minimize(loss, np.zeros(x.shape[1]), jac=True, bounds=bounds).x[:-1] / scale
    return Blend(
        0, {name: round(float(w), 3) for name, w in zip(names, weights, strict=True) if abs(w) > 1e-3}
    )


def at_rate(blend: Blend, examples: list[Example], alarms: float) -> Blend:
    """Moved so that this many innocent submissions pass."""
    gravest = defaultdict(lambda: -np.inf)
    for each in examples:
        if each.sets_threshold:
            gravest[each.submission] = max(gravest[each.submission], blend.margin(each.evidence))
    margins = sorted(gravest.values(), reverse=True)
    return Blend(-round(float(np.interp(alarms - 0.5, range(len(margins)), margins)), 3), blend.weights)


def all_examples(snapshot, submissions: list[dict]) -> dict[str, list[Example]]:
    return wording_examples(snapshot, submissions) | idea_examples(snapshot, submissions)


def fit(examples: dict[str, list[Example]], submissions: list[dict], used: set[int]) -> dict[str, Blend]:
    innocent = [submissions[number]["kind"] for number in used if not submissions[number]["source"]]
    blends = {}
    for name, rate in ALARMS.items():
        chosen = [each for each in examples[name] if each.submission in used]
        count = len(innocent) if name.startswith(("whole", "part")) else innocent.count("new-paper")
        blends[name] = at_rate(logistic(chosen), chosen, rate * count)
    return blends


@contextmanager
def reuse_collection(data: Path):
    with scratch() as folder, Collection(folder, embedding_model="none") as collection:
        for name in ("mesh", "cso"):
            collection.add_ontology(data / f"ontologies/{name}.ttl.gz")
        collection.add(data / "reuse/corpus.jsonl.gz")
        yield collection


def blends(data: Path) -> None:
    submissions = records(data / "reuse/submissions.jsonl.gz")
    with reuse_collection(data) as collection:
        examples = all_examples(collection.snapshot, submissions)
    fitted = fit(examples, submissions, set(range(len(submissions))))
    BLENDS.write_text(json.dumps({name: asdict(blend) for name, blend in fitted.items()}, indent=2) + "\n")


if __name__ == "__main__":
    main(blends)
