"""What publishers and databases add to an abstract: copyright lines, headings and placeholders."""

import re
from collections.abc import Iterator

from kg_indexing.markup import Edit

HEADING_WORD = (
    "abstract|summary|background|introduction|context|importance|rationale|objectives?|aims?|purposes?|goals?"
    "|methods?|methodology|materials?|design|approach|settings?|participants|patients|subjects|study|data"
    "|sources|selection|extraction|synthesis|interventions?|main|key|primary|principal|outcomes?|measures?"
    "|measurements|results?|findings|discussion|conclusions?|interpretation|significance|relevance|clinical"
    "|limitations|implications|research|practical|originality|value|funding|case|report|presentation"
    "|résumé|contexte|objectifs?|méthodes?|matériel|résultats"
    "|zusammenfassung|hintergrund|ziele?|methoden?|methodik|ergebnisse|schlussfolgerung(?:en)?|fazit"
    "|resumen|antecedentes|introducción|objetivos?|métodos?|resultados|conclusión|conclusiones"
)
HEADING = rf"(?i:(?:{HEADING_WORD})(?:\(s\))?(?:(?:,? (?:and|et|und|y|&) |, | |/)(?:{HEADING_WORD})){{0,4}})"
LABEL = re.compile(rf"(?=[A-Z])(?:{HEADING} ?(?::|\.(?= +[A-Z]))|[A-Z]{{6,}}(?:[ ,/&]+[A-Z]+){{1,4}}:)\s*")
SENTENCE_LABEL = re.compile(r"[.!?>\n]\s{0,20}+(?=[A-Z][^.:]{2,60}[.:])")
SHORT_SENTENCE = re.compile(r"\. (?:Aims?|Methods?|Results?|Conclusions?)\. ")
TAGGED_HEADING = re.compile(rf"<((?:\w+:)?(?:title|h[1-6]|b|bold|strong))>\s*{HEADING}[:.]?\s*</\1>:?")
PLACEHOLDER = re.compile(
    r"\W*(?:no abstract(?: is)?(?: available| provided| found)?|abstract (?:is )?(?:not |un)available"
    r"|this (?:article|paper) (?:has no|does not have an) abstract|n/a)\W*",
    re.IGNORECASE,
)
NOTICE_SIGNS = ("©", "opyright", "COPYRIGHT", "(c) 1", "(c) 2", "(C) 1", "(C) 2", "ights reserved", "&copy;")
NOTICE = re.compile(
    r"(?:(?:Crown )?(?:Copyright|COPYRIGHT):? *)?(?:©(?<!\w©)|&copy;|\([cC]\)(?= (?:19|20)\d\d\b))"
    r"|(?:Crown )?(?:Copyright|COPYRIGHT):? (?=(?:19|20)\d\d\b)|\(PsycI(?:NFO|nfo) Database Record"
    r"|(?:This article is protected by copyright\. )?All [Rr]ights [Rr]eserved"
)
NOTICE_END = re.compile(
    r"\.(?<!\b[A-Z]\.)\s*(?=[A-Z][\w-]*,? (?:[\w-]+,? )?[a-z][\w-]*,? [\w-]+,? [a-z])"
    r"(?!All rights|Published|This (?:is an open|article is)|Licensee)"
)
TRUNCATED = re.compile(r"\(ABSTRACT TRUNCATED(?: AT \d+ WORDS)?\)")
LONGEST_NOTICE = 400


def boilerplate(text: str) -> Iterator[Edit]:
    if len(text) < 60 and PLACEHOLDER.fullmatch(text):
        yield 0, len(text), ""
    yield from _headings(text)
    if any(map(text.__contains__, NOTICE_SIGNS)):
        yield from _notices(text)
    if "TRUNCATED" in text:
        yield from ((*note.span(), "") for note in TRUNCATED.finditer(text))


def _headings(text: str) -> Iterator[Edit]:
    if label := LABEL.match(text):
        yield *label.span(), ""
    if label or ":" in text or SHORT_SENTENCE.search(text):
        for stop in SENTENCE_LABEL.finditer(text):
            if label := LABEL.match(text, stop.end()):
                yield *label.span(), ""
    if "</" in text:
        yield from ((*heading.span(), " ") for heading in TAGGED_HEADING.finditer(text))


def _notices(text: str) -> Iterator[Edit]:
    """A notice runs up to the next sentence of prose, or to the end of the text."""
    for notice in NOTICE.finditer(text):
        limit = notice.end() + LONGEST_NOTICE
        if prose := NOTICE_END.search(text, notice.end(), limit):
            yield notice.start(), prose.end(), ""
        else:
            yield notice.start(), len(text) if len(text) <= limit else notice.end(), ""
