from kg_indexing.phrases import frequent_phrases, key_phrases


def whole(text, language):
    return [text[phrase.start : phrase.end] for phrase in key_phrases(text, language) if phrase.whole]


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
    assert [(p.text, p.documents) for p in frequent_phrases(texts, "en")] == [("active galactic nuclei", 3)]
