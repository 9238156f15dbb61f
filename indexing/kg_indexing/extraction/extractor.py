"""Records in, mentions of concepts out."""

from collections.abc import Sequence

from kg_indexing.extraction.acronyms import Definition, definitions, with_acronyms
from kg_indexing.extraction.compounds import with_compounds
from kg_indexing.extraction.coordination import with_coordinated
from kg_indexing.extraction.disambiguation import Neighbourhoods
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.matching import Match, encode, longest_matches
from kg_indexing.extraction.mentions import Mention, Span
from kg_indexing.extraction.resolution import QUERY_TOKENS, resolve
from kg_indexing.extraction.tokens import Reader, Tokens
from kg_indexing.languages import grammar
from kg_indexing.records import TEXT_FIELDS, Record
from kg_indexing.text import Cleaned, clean

BATCH = 100
"""One stage at a time over so many records keeps that stage's tables in the processor's cache."""


class Extractor:
    def __init__(self, lexicons: Sequence[Lexicon], language: str, pipeline: str | None = None) -> None:
        self.lexicons = list(lexicons)
        self._compounds = grammar(language).compounds
        self._graphs = [Neighbourhoods(lexicon.ontology) for lexicon in lexicons]
        self._reader = Reader(pipeline)

    def extract(self, records: Sequence[Record]) -> list[list[list[Mention]]]:
        """For each record and lexicon, the concepts in the order in which they are first named."""
        return self.find([[clean(text) for text in record.texts] for record in records])

    def find(self, records: Sequence[Sequence[Cleaned]]) -> list[list[list[Mention]]]:
        """As `extract`, from each record's cleaned `texts`."""
        found: list[list[list[Mention]]] = []
        for batch in range(0, len(records), BATCH):
            texts = [
                [(name, cleaned) for name, cleaned in zip(TEXT_FIELDS, each, strict=True) if cleaned.text]
                for each in records[batch : batch + BATCH]
            ]
            tokens = [[self._reader.read(c.text, name != "keywords") for name, c in named] for named in texts]
            found += map(self._mentions, texts, tokens)
        return found

    def _mentions(self, named: list[tuple[str, Cleaned]], fields: list[Tokens]) -> list[list[Mention]]:
        defined = definitions(fields)
        result = []
        for lexicon, graph in zip(self.lexicons, self._graphs, strict=True):
            found = self._matches(fields, defined, lexicon)
            chosen = resolve(found, fields, graph)
            spans: dict[int, list[Span]] = {}
            for (name, cleaned), (_, words, starts, *_), matches in zip(named, fields, found, strict=True):
                for first, last, sense in matches:
                    concept = chosen.get(sense)
                    if concept is not None:
                        place = cleaned.original(starts[first], starts[last] + len(words[last]))
                        spans.setdefault(concept, []).append(Span(name, *place))
            result.append([Mention(concept, tuple(places)) for concept, places in spans.items()])
        return result

    def _matches(
        self, fields: list[Tokens], defined: list[Definition], lexicon: Lexicon
    ) -> list[list[Match]]:
        found = []
        for tokens in fields:
            codes = encode(tokens, lexicon)
            matches = with_coordinated(longest_matches(tokens, codes, lexicon), tokens, codes, lexicon)
            if self._compounds:
                matches = with_compounds(matches, tokens, lexicon)
            if tokens.not_nouns and len(tokens.words) > QUERY_TOKENS:
                matches = [m for m in matches if m[0] < m[1] or tokens.starts[m[0]] not in tokens.not_nouns]
            found.append(matches)
        return with_acronyms(found, fields, defined, lexicon) if defined else found
