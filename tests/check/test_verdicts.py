"""Checks through `Collection`, on the made-up sample."""

import random
import re

import pytest

from kg_ontologies.errors import InputError, NotFoundError, TooLargeError
from kg_search.check.exclusions import Exclusions
from kgserver import Collection
from support import SAMPLE, SAMPLE_RECORDS

NEW = (
    "Sea otters shelter in kelp forests along the northern coast, where they feed mostly on urchins. We "
    "tagged 41 animals and followed their dives through two winters. Females with pups foraged closer to "
    "shore and ate more crabs than males did. Where storms had stripped the canopy, otters moved into "
    "estuaries, and eelgrass there recovered within a year."
)
OTHER = (
    "Medieval mortars from the cathedral crypt were sampled for radiocarbon dating. Charcoal inclusions "
    "place the eastern apse in the late tenth century, a generation before the charter. Lime was burnt on "
    "site from river cobbles, and brick dust made the lowest courses waterproof."
)
STOCK = (
    " To the best of our knowledge, this is the first study to address this problem. Extensive experiments "
    "on benchmark datasets demonstrate that the proposed method significantly outperforms state-of-the-art "
    "baselines. Written informed consent was obtained from all participants, and the protocol was approved "
    "by the institutional review board. Further research is needed to confirm these findings. The authors "
    "declare that they have no competing interests. © 2021 Imaginary Learned Society of Northern "
    "Pretendland, Zebrafish Lane. All rights reserved."
)


def abstract(number):
    return SAMPLE_RECORDS[f"sample-{number:02}"]["abstract"]


def sentences(text):
    return re.split(r"(?<=\.) (?=[A-Z])", text)


def flagged(checked):
    return {m.id: m.verdict for m in checked.matches if m.verdict not in ("clear", "inconclusive")}


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The sample's abstracts with no ontology."""
    with Collection(tmp_path_factory.mktemp("bare")) as collection:
        collection.add(SAMPLE / "abstracts.jsonl")
        yield collection


@pytest.fixture(params=["sample", "bare"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(("ours", "theirs", "verdict"), [(57, 3, "copied"), (58, 11, "reworded")])
def test_the_samples_reuse_is_found(either, ours, theirs, verdict):
    checked = either.check(SAMPLE_RECORDS[f"sample-{ours}"])
    assert checked.verdict == verdict
    assert flagged(checked) == {f"sample-{theirs:02}": verdict}
    match = checked.matches[0]
    assert match.reuse > 0.5 > checked.matches[1].reuse
    assert len(match.passages) >= 4
    for passage in match.passages:
        assert abstract(ours)[passage.submission.start : passage.submission.end] == passage.submission.text
        assert abstract(theirs)[passage.source.start : passage.source.end] == passage.source.text


def test_one_idea_is_found_with_no_wording_in_common(sample):
    checked = sample.check(SAMPLE_RECORDS["sample-60"])
    assert (checked.verdict, flagged(checked)) == ("same_idea", {"sample-59": "same_idea"})
    match = checked.matches[0]
    assert match.reuse < 0.1
    assert not match.passages
    assert min(match.zones.context, match.zones.contribution) > match.zones.application_domain


def test_a_new_text_is_clear_and_its_nearest_are_listed(either):
    checked = either.check(NEW, 3)
    assert (checked.verdict, [match.verdict for match in checked.matches]) == ("clear", ["clear"] * 3)


def test_a_record_is_not_its_own_source_but_its_text_without_the_id_is_a_copy(sample):
    record = SAMPLE_RECORDS["sample-20"]
    own = sample.check(record)
    assert own.verdict == "clear"
    assert "left out" in own.notes[0]
    assert flagged(sample.check(record | {"id": None})) == {"sample-20": "copied"}


def test_two_sentences_are_enough(either):
    taken = sentences(abstract(20))[1:3]
    match = either.check(f"{NEW} {' '.join(taken)} {OTHER}").matches[0]
    assert (match.id, match.verdict) == ("sample-20", "copied")
    assert [passage.submission.text for passage in match.passages] == taken
    assert 0.1 < match.reused_share < 0.5


def test_a_text_stitched_from_three_sources_names_all(either):
    text = " ".join(sentence for n in (7, 25, 44) for sentence in sentences(abstract(n))[1:3])
    assert flagged(either.check(text)) == dict.fromkeys(["sample-07", "sample-25", "sample-44"], "copied")
    assert "Raise the limit" in either.check(text, 2).notes[0]


def test_reworded_sentences_inside_a_new_text_are_found(sample):
    text = f"{NEW} {' '.join(sentences(abstract(58))[1:4])} {OTHER}"
    assert flagged(sample.check(text, exclude=Exclusions(ids=["sample-58"]))) == {"sample-11": "reworded"}


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: " ".join(random.Random(1).sample(sentences(text), len(sentences(text)))),
        lambda text: text.translate(str.maketrans("aceiopsxyABEHT", "асеіорѕхуАВЕНТ")),
        lambda text: text.translate(str.maketrans("ovAE", "ονΑΕ")),
        "\u200b".join,
        lambda text: "\u00ad".join(text.replace("o", "о")),
        lambda text: "".join(chr(ord(c) + 0xFEE0) if c.isalpha() else c for c in text),
        lambda text: re.sub(r"[.,]", "", text).upper(),
    ],
)
def test_disguises_hide_nothing(sample, disguise):
    text = disguise(abstract(20))
    match = sample.check(text).matches[0]
    assert (match.id, match.verdict, match.reused_share) == ("sample-20", "copied", 1)
    assert all(text[p.submission.start : p.submission.end] == p.submission.text for p in match.passages)


def test_a_disguise_is_reported(sample):
    assert "look-alike" in sample.check(abstract(20).replace("e", "е")).notes[0]


def test_stock_phrases_headings_and_copyright_count_for_nothing(collection):
    a, b = (f"BACKGROUND AND OBJECTIVES: {text}{STOCK}" for text in (NEW, OTHER))
    match = collection.compare(a, b)
    assert (match.verdict, match.passages) == ("clear", [])
    assert match.reuse == collection.compare(NEW, OTHER).reuse


def test_a_fields_own_formula_counts_for_nothing(collection):
    formula = " Specimens were fixed in glutaraldehyde, set in epoxy resin and cut with a diamond knife."
    collection.add({"id": "0", "abstract": abstract(1) + formula})
    assert collection.check(NEW + formula).verdict == "copied"
    collection.add([{"id": str(n), "abstract": abstract(n) + formula} for n in range(12, 18)])
    assert collection.check(NEW + formula).verdict == "clear"


def test_many_stored_copies_hide_nothing(collection):
    copies = [{"id": f"copy-{n}", "abstract": abstract(11)} for n in range(15)]
    collection.add(copies + [SAMPLE_RECORDS[f"sample-{n}"] for n in range(20, 50)])
    assert flagged(collection.check(abstract(58), 20)) == {copy["id"]: "reworded" for copy in copies}


@pytest.mark.parametrize(
    "record", ["Otters eat urchins.", "…", {"title": "Great screen, dreadful battery"}, STOCK]
)
def test_too_short_is_not_clear(either, record):
    checked = either.check(record)
    assert checked.verdict == "inconclusive"
    assert "too short" in checked.notes[0]


def test_an_empty_collection_still_compares(collection):
    assert collection.check(NEW).notes == ["The collection is empty."]
    pairs = [(57, 3), (58, 11), (3, 11)]
    assert [collection.compare(abstract(a), abstract(b)).verdict for a, b in pairs] == [
        "copied",
        "reworded",
        "clear",
    ]
    assert collection.compare(NEW, "Otters.").verdict == "inconclusive"


def test_another_language(tmp_path):
    text = (
        "Les loutres de mer vivent dans les forêts de varech, où elles mangent surtout des oursins. Nous "
        "avons suivi les plongées de 41 animaux pendant deux hivers. Les femelles restent près du rivage et"
        " capturent davantage de crabes que les mâles."
    )
    other = (
        "Les mortiers de la crypte ont été datés par le radiocarbone. Des charbons placent l'abside à la "
        "fin du dixième siècle, une génération avant la charte. La chaux était cuite sur place avec des "
        "galets."
    )
    with Collection(tmp_path / "french", language="fr") as collection:
        collection.add({"id": "loutres", "abstract": text})
        assert [collection.check(each).verdict for each in (text, other)] == ["copied", "clear"]


def test_shared_authors_are_marked(sample):
    checked = sample.check({"abstract": abstract(3), "authors": ["Notreal, I.", "Zed Nobody"]})
    assert {m.id: m.shared_authors for m in checked.matches[:2]} == {
        "sample-03": ["Imani Notreal"],
        "sample-57": [],
    }


@pytest.mark.parametrize(
    ("exclude", "left"),
    [
        (Exclusions(ids=["sample-03"]), {"sample-57"}),
        (Exclusions(authors=["Nobody, Q."]), {"sample-03"}),
        (Exclusions(own=True), {"sample-57"}),
        (Exclusions(after=2016), {"sample-03"}),
        (Exclusions(before=2021), {"sample-57"}),
        (Exclusions(own=True, after=2020), set()),
    ],
)
def test_exclusions_recompute_the_verdict(sample, exclude, left):
    checked = sample.check({"abstract": abstract(3), "authors": ["Greta Invented"]}, exclude=exclude)
    assert (set(flagged(checked)), checked.verdict) == (left, "copied" if left else "clear")
    assert len(checked.matches) >= 4
    assert "Left out" in checked.notes[0]


def test_a_batch_is_checked_against_the_collection_and_itself(sample):
    batch = [
        "Otters.",
        OTHER,
        {"id": "x", "abstract": NEW},
        abstract(20),
        {"id": "x", "abstract": f"Hello. {NEW}"},
    ]
    results = sample.check_batch(batch)
    assert [checked.verdict for checked in results] == ["copied"] * 3 + ["inconclusive", "clear"]
    sources = {c.submission.position: (c.matches[0].id, c.matches[0].position) for c in results[:3]}
    assert sources == {3: ("x", 5), 4: ("sample-20", None), 5: ("x", 3)}


def test_the_whole_sample_as_a_batch_flags_its_pairs_once(sample):
    results = sample.check_batch(list(SAMPLE_RECORDS.values()))
    reused = [(c.submission.id, m.id) for c in results for m in c.matches if m.reuse >= 0.5]
    pairs = [("sample-03", "sample-57"), ("sample-11", "sample-58")]
    assert sorted(reused) == sorted(pairs + [pair[::-1] for pair in pairs])
    assert {"sample-59", "sample-60"} <= {c.submission.id for c in results if c.verdict == "same_idea"}
    assert sum(checked.verdict == "clear" for checked in results) >= 52


def test_duplicates_are_given_once(either):
    assert [(checked.submission.id, flagged(checked), checked.notes) for checked in either.duplicates()] == [
        ("sample-57", {"sample-03": "copied"}, []),
        ("sample-58", {"sample-11": "reworded"}, []),
    ]


def test_nothing_of_a_submission_is_kept(collection, caplog):
    caplog.set_level("DEBUG", "kg_search")
    collection.add(SAMPLE_RECORDS["sample-01"])
    collection.check(NEW)
    collection.check_batch([NEW, OTHER])
    collection.compare(NEW, OTHER)
    files = [path for path in collection.folder.path.rglob("*") if path.is_file()]
    assert collection.status().documents == 1
    assert not any(b"eelgrass" in path.read_bytes() for path in files)
    assert "eelgrass" not in caplog.text


def test_bad_requests_name_their_cause(sample):
    with pytest.raises(InputError, match="limit"):
        sample.check(NEW, 0)
    with pytest.raises(InputError, match="neither a title"):
        sample.check(" ")
    with pytest.raises(NotFoundError, match="nowhere"):
        sample.check(NEW, ontology="nowhere")
    with pytest.raises(TooLargeError, match="Record 2"):
        sample.check_batch([NEW, NEW * 400])


def test_chance_likenesses_do_not_add_up_over_long_texts(collection):
    ours, theirs = (" ".join(abstract(n) for n in range(first, 57, 2)) for first in (1, 2))
    assert collection.compare(ours, theirs).reuse < 0.5
