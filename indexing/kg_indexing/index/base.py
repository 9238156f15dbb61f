"""What an index keeps in its folder whatever the engine: our own terms, and the revision that it reflects."""

from collections.abc import Sequence
from pathlib import Path

import tantivy
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from kg_indexing.files import replace_file
from kg_indexing.index.entries import Entry
from kg_indexing.index.forward_files import ForwardFiles
from kg_indexing.languages import grammar

LONGEST_WORD = 64


def _analyzers(language: str) -> dict[str, tantivy.TextAnalyzer]:
    def lowered() -> TextAnalyzerBuilder:
        builder = TextAnalyzerBuilder(Tokenizer.simple())
        return builder.filter(Filter.remove_long(LONGEST_WORD)).filter(Filter.lowercase())

    stemmer = Filter.stemmer(grammar(language).name)
    return {
        "words": lowered().filter(stemmer).filter(Filter.ascii_fold()).build(),
        "spelling": lowered().build(),
        "names": lowered().filter(Filter.ascii_fold()).build(),
        "terms": TextAnalyzerBuilder(Tokenizer.whitespace()).build(),
    }


class BaseIndex:
    def __init__(self, folder: Path, language: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._mark = folder / "revision"
        self.revision = int(self._mark.read_text()) if self._mark.exists() else None
        self._analyzers = _analyzers(language)
        split, stem = (self._analyzers[name].analyze for name in ("spelling", "words"))
        self._files = ForwardFiles(folder, split, stem, fresh=self.revision is None)

    @property
    def lagging(self) -> bool:
        return False

    def words(self, text: str, field: str = "text") -> list[str]:
        return self._analyzers["names" if field in ("author", "venue") else "words"].analyze(text)

    def write(self, stale: Sequence[int], entries: Sequence[Entry]) -> None:
        self._files.write(stale, entries)

    def commit(self, revision: int) -> None:
        if revision != self.revision:
            replace_file(self._mark, b"%d" % revision)
            self.revision = revision

    def save(self) -> None:
        self._files.save()
