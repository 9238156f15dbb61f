from kg_indexing.phrases import key_phrases, plain_text
from kg_indexing.records import Record


def whole(text, language):
    found = key_phrases(["\nIn a text before. ", text], language)
    uses = found.whole & (found.owners == 1)
    return [found.text[start:end] for start, end in zip(found.starts[uses], found.ends[uses], strict=True)]


def test_candidates_lie_between_stop_words_verbs_and_punctuation():
    text = "We quickly find that X-ray binaries reveal dark matter, in 20 star clusters formed early."
    assert whole(text, "en")[:2] == ["X-ray binaries", "dark matter"]
    assert whole("Nous étudions la pollution de l'air.", "fr") == ["pollution de l'air"]
    assert whole("Se estudia la calidad del agua en Chile.", "es") == ["calidad del agua", "Chile"]


def test_variants_count_together_and_fragments_do_not():
    texts = [
        "On active galactic nuclei. © 2020 Made-up Press.",
        "An Active galactic nucleus is rare. © 2020 Made-up Press.",
        "The active galactic nuclei and the active galactic nuclei of quasars.",
    ]
    found = key_phrases([plain_text(Record(abstract=text)) for text in texts], "en")
    recurring = found.recurring()
    assert found.frequencies()[recurring].tolist() == [3]
    wordings = {"active galactic nuclei": 3, "Active galactic nucleus": 1}
    assert list(found.wordings(recurring[found.ids]).values()) == [wordings]
