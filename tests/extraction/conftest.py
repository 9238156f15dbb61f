import pytest

from kg_indexing.extraction.extractor import Extractor
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.records import TEXT_FIELDS, Record
from kg_ontologies.compiler import compile_ontology
from kg_ontologies.sources import read_source


class Thesaurus:
    """Made of lines such as "preferred|other label < parent"."""

    def __init__(self, *lines, language="en", pipeline=None):
        entries = [line.partition(" < ") for line in lines]
        numbers = {labels.split("|")[0]: number for number, (labels, _, _) in enumerate(entries)}
        self.turtle = (
            "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .\n"
        )
        for number, (labels, _, parent) in enumerate(entries):
            preferred, *others = (f'"{label}"@{language}' for label in labels.split("|"))
            facts = [f"s:prefLabel {preferred}", *(f"s:altLabel {label}" for label in others)]
            facts += [f"s:broader :c{numbers[parent]}"] if parent else []
            self.turtle += f":c{number} a s:Concept; {'; '.join(facts)} .\n"
        self.ontology = compile_ontology(
            "test", read_source(self.turtle.encode(), "test.ttl").triples, language
        )
        self.lexicon = Lexicon.build(self.ontology)
        self.extractor = Extractor([self.lexicon], language, pipeline)

    def find(self, abstract="", **fields):
        """The words that name each concept, by its label."""
        record = Record(abstract=abstract, **fields)
        texts = dict(zip(TEXT_FIELDS, record.texts, strict=True))
        return {
            self.ontology.labels[concept]: [texts[field][start:end] for field, start, end in spans]
            for concept, spans in self.extractor.extract([record])[0][0]
        }


@pytest.fixture(scope="session")
def thesaurus():
    return Thesaurus
