import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.extraction import component, tokens
from kg_indexing.extraction.extractor import Extractor
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.words import TOKEN
from kg_indexing.records import TEXT_FIELDS, Record
from kg_ontologies.errors import InputError

LINES = (
    *("planets", "Venus < planets", "Mercury (planet) < planets"),
    *("metals", "zinc < metals", "Mercury (element) < metals"),
    *("government", "state < government", "parliament < government", "review", "Acting|role"),
    *("heavy metals|HM < metals", "Vitamin A", "Be stars", "stars", "head and neck cancer", "lung cancer"),
)


@pytest.fixture(scope="module")
def terms(thesaurus):
    return thesaurus(*LINES)


def test_neighbours_in_the_sentence_decide_before_those_of_the_document(terms):
    assert "Mercury (planet)" in terms.find("Zinc and other metals are rare. Mercury lies near Venus.")
    assert "Mercury (element)" in terms.find("Venus and other planets are hot. Mercury lies near zinc.")
    assert "Mercury (planet)" in terms.find("Mercury is small.", title="Venus")
    assert "Mercury (element)" in terms.find("Mercury is small.", title="Zinc")


def test_an_everyday_word_needs_support(terms):
    assert list(terms.find("We review the state of the art on zinc and on its role.")) == ["zinc"]
    assert list(terms.find("We ask how a state is held to account by its parliament.")) == [
        "state",
        "parliament",
    ]
    assert list(terms.find("A review is slow, since one review leads to another review.")) == ["review"]
    assert list(terms.find("There is nothing much to be said here.", keywords=["review", "role"])) == [
        "review",
        "Acting",
    ]
    assert list(terms.find(title="role of the state")) == ["state"]


def test_a_clipped_label_needs_support(thesaurus):
    clouds = [f"{kind} clouds" for kind in ("molecular", "dark", "diffuse", "dust")]
    sky = thesaurus("weather", "Earth's clouds|clouds < weather", "Relapse|Regression (Psychology)", *clouds)
    assert sky.find("We fit a regression to the clouds that lie between the stars.") == {}
    assert "Earth's clouds" in sky.find("We look at the clouds to tell what the weather will be.")


def test_everyday_labels_have_low_salience(terms):
    salience = dict(zip(terms.ontology.labels, terms.lexicon.salience, strict=True))
    assert 0 < salience["state"] == salience["review"] < salience["zinc"] == 1


def test_meanings_of_a_whole_keyword(terms):
    def meanings(keyword):
        return sorted(terms.ontology.labels[concept] for concept in terms.lexicon.meanings(keyword))

    assert meanings("Metals, Heavy") == meanings("HEAVY METAL.") == meanings("HM") == ["heavy metals"]
    assert meanings("mercury") == ["Mercury (element)", "Mercury (planet)"]
    assert meanings("Mercury (planet)") == ["Mercury (planet)"]
    assert meanings("zinc mining") == meanings("") == meanings("(") == []


def test_a_lexicon_survives_the_disk_and_the_way_to_a_worker(terms, tmp_path):
    records = [Record(abstract="Vitamin A, Mercury and zinc in head and neck cancers.")]
    [[expected]] = terms.extractor.extract(records)
    terms.lexicon.save(tmp_path)
    copies = [Lexicon.load(tmp_path, terms.ontology), pickle.loads(pickle.dumps(terms.lexicon))]
    assert len(expected) == 4
    assert Extractor(copies, "en").extract(records) == [[expected, expected]]


def test_no_lexicon_and_no_usable_label(thesaurus):
    assert Extractor([], "en").extract([Record(title="zinc")]) == [[]]
    assert thesaurus("?", "of").find("What of it?") == {}


PIECES = (
    "zinc Mercury heavy metals HM ( ) and or / , - . A a Be stars Vitamin lung cancer head neck"
    " of the $ <i> 's İ"
)
TEXTS = st.lists(st.sampled_from([*PIECES.split(), " ", "\n\n"]) | st.text(max_size=2), max_size=25)


@given(TEXTS, TEXTS, st.sampled_from(["", " "]))
def test_any_text_gives_spans_inside_it(terms, title, keywords, space):
    record = Record(
        title=space.join(title), abstract="[No abstract available]", keywords=[space.join(keywords)]
    )
    [[mentions]] = terms.extractor.extract([record])
    assert len({mention.concept for mention in mentions}) == len(mentions)
    for field, start, end in (span for mention in mentions for span in mention.spans):
        assert 0 <= start < end <= len(record.texts[TEXT_FIELDS.index(field)])


@given(TEXTS.map("".join))
def test_texts_are_cut_as_labels_are(text):
    assert [word for word in tokens.Reader().read(text).words if not word.isspace()] == TOKEN.findall(text)


def test_threads_and_full_caches_change_nothing(thesaurus, terms, monkeypatch):
    records = [
        Record(abstract=f"Mercury{i} and Mercury lie near {word}.")
        for i, word in enumerate(["Venus", "zinc"] * 100)
    ]
    expected = terms.extractor.extract(records)
    monkeypatch.setattr(tokens, "MOST_STRINGS", 20)
    extractor = thesaurus(*LINES).extractor
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda record: extractor.extract([record])[0], records)) == expected


def test_a_memo_is_bounded():
    squares = Memo(lambda n: n * n, limit=3)
    assert [squares[n] for n in range(10)] == [n * n for n in range(10)]
    assert len(squares) <= 3


def test_a_pipelines_tags_rule_out_verbs(thesaurus, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "we"}, {"LOWER": "fish"}]], {"POS": "VERB"}, index=1)
    nlp.to_disk(tmp_path)
    text = "Every day we fish for new ideas about the fishes of the sea."
    assert thesaurus("fish").find(text) == {"fish": ["fish", "fishes"]}
    assert thesaurus("fish", pipeline=str(tmp_path)).find(text) == {"fish": ["fishes"]}


def test_bad_settings_say_what_to_do(terms):
    with pytest.raises(InputError, match="spacy download no_such_pipeline"):
        Extractor([terms.lexicon], "en", "no_such_pipeline")
    with pytest.raises(InputError, match="en, fr, de, es"):
        Extractor([], "xx")


def test_the_spacy_component(terms, tmp_path):
    assert component.concept_spans
    (tmp_path / "terms.ttl").write_text(terms.turtle)
    nlp = spacy.blank("en")
    nlp.add_pipe("kg_concepts", config={"ontology": str(tmp_path / "terms.ttl")})
    nlp.to_disk(tmp_path / "pipeline")
    doc, empty = spacy.load(tmp_path / "pipeline").pipe(["A heavy metal on Venus.", ""])
    assert [(span.text, span.label_, span.kb_id_) for span in doc.spans["concepts"]] == [
        ("heavy metal", "heavy metals", "http://example.org/c11"),
        ("Venus", "Venus", "http://example.org/c1"),
    ]
    assert not empty.spans["concepts"]


def test_cleaning_and_phrases_do_not_import_spacy():
    code = "import sys, kg_indexing.phrases as p; p.key_phrases('mot', 'fr'); print('spacy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
