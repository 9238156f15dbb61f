"""The extractor as a component of anyone's spaCy pipeline. spaCy finds it through an entry point."""

from collections.abc import Callable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory("kg_concepts", default_config={"spans_key": "concepts"}, assigns=["doc.spans"])
def concept_spans(nlp: Language, name: str, ontology: str, spans_key: str) -> Callable[[Doc], Doc]:
    """Puts the concepts of the file `ontology` in `doc.spans[spans_key]`, with their IRIs as `kb_id_`."""
    # spaCy imports this module into every program that uses spaCy, so the rest waits until it is wanted.
    from kg_indexing.extraction.extractor import Extractor
    from kg_indexing.extraction.lexicon import Lexicon
    from kg_indexing.records import Record
    from kg_ontologies.compiler import load_ontology

    language = nlp.lang or "en"
    theme = load_ontology(Path(ontology), language)
    extractor = Extractor([Lexicon.build(theme)], language)

    def annotate(doc: Doc) -> Doc:
        text = doc.text
        mentions = extractor.extract([Record(abstract=text)])[0][0] if text.strip() else []
        places = sorted((start, end, concept) for concept, spans in mentions for _, start, end in spans)
        spans = (
            doc.char_span(start, end, theme.labels[concept], theme.iris[concept], alignment_mode="expand")
            for start, end, concept in places
        )
        doc.spans[spans_key] = [span for span in spans if span is not None]
        return doc

    return annotate
