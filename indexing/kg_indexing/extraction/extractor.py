"""Records in, mentions of concepts out."""

from collections.abc import Sequence

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.matching import matches
from kg_indexing.extraction.mentions import Mention, Span
from kg_indexing.extraction.tokens import Reader
from kg_indexing.languages import grammar
from kg_indexing.records import TEXT_FIELDS, Record
from kg_indexing.text import clean


class Extractor:
    def __init__(self, lexicons: Sequence[Lexicon], language: str, pipeline: str | None = None) -> None:
        grammar(language)
        self.lexicons = list(lexicons)
        self._reader = Reader(pipeline)

    def extract(self, records: Sequence[Record]) -> list[list[list[Mention]]]:
        """For each record and lexicon, the concepts in the order in which they are first named."""
        return [self._mentions(record) if self.lexicons else [] for record in records]

    def _mentions(self, record: Record) -> list[list[Mention]]:
        fields = [(name, clean(text)) for name, text in zip(TEXT_FIELDS, record.texts, strict=True) if text]
        texts = [self._reader.read(cleaned.text, name != "keywords") for name, cleaned in fields]
        result = []
        for lexicon in self.lexicons:
            spans: dict[int, list[Span]] = {}
            for (name, cleaned), tokens in zip(fields, texts, strict=True):
                for first, last, sense in matches(tokens, lexicon):
                    if not sense.weak or not record.abstract:
                        span = Span(name, *cleaned.original(tokens.starts[first], tokens.end(last)))
                        spans.setdefault(sense.concepts[0], []).append(span)
            result.append([Mention(concept, tuple(places)) for concept, places in spans.items()])
        return result
