"""How people and databases write years, lists of terms and lists of authors in one string."""

import re
from datetime import date, timedelta

_YEAR = re.compile(r"(?<!\d)(1[0-9]\d\d|2[01]\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_SHORT_DATE = re.compile(r"(?:\d\d?[/.]\d\d?[/.]|(?:\d\d?[ -])?[^\W\d]{3,}[ -](?:\d\d?, )?)(\d\d)(?: .*)?")
_SERIAL = re.compile(r"([2-5]\d{4})(?:\.\d+)?")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[\s-]*)+|[A-Z]{1,3}")
_SUFFIX = re.compile(r",\s*(?=(?:Jr|Sr|II|III|IV)\b\.?\s*(?:,|$))")
_ASIDE = re.compile(r" ?(?:\(((?:[^()]|\([^()]*\))*)\)|<[^<>@]*@[^<>]*>)")
_MARK = re.compile(r"[*∗†‡§¶¹²³⁴⁵⁶⁷⁸⁹]+|(?<=[a-zà-ž])\d\d?(?:, ?\d\d?)*(?=[*∗†‡\s,]*$)")
_DEGREE = re.compile(r"(?:, ?| )(?:Ph\.? ?D|[MB]\.?Sc|DPhil|PharmD|DrPH|MBBS)\b\.?")
# These could be initials, so they count as degrees only after a whole name.
_SHORT_DEGREE = re.compile(
    r"\b((?!(?:Van|Von|De[lr]?|D[aiu]|L[ae]) )[A-Z][\w.-]{1,40} [A-Z][\w'-]{1,40})(?:, (?:MD|MPH|MBA|RN)\b)+"
)
_UNSPLIT = re.compile(rf"{_ASIDE.pattern}|(?<=[\d*†]),(?=[\d*†])")
_SEPARATORS, _STAND_INS = ",;|\n ", "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"  # Unicode's noncharacters
_HIDE, _SHOW = str.maketrans(_SEPARATORS, _STAND_INS), str.maketrans(_STAND_INS, _SEPARATORS)


def year_of(text: str) -> int | None:
    """The year in a date of any spelling, a spreadsheet's "5/31/21" and its day number 44347 included."""
    if found := _SERIAL.fullmatch(text):
        return (date(1899, 12, 30) + timedelta(int(found[1]))).year
    if found := _YEAR.search(re.sub(r"^([12])[,.'’\s](?=\d{3}(?:[.,]0+)?$)", r"\1", text)):
        return int(found[1])
    if found := _SHORT_DATE.fullmatch(text):
        return int(found[1]) + (1900 if int(found[1]) > 68 else 2000)  # the POSIX rule
    return None


def split_terms(text: str) -> list[str]:
    """Commas separate terms only where nothing stronger does, since headings hold commas."""
    terms = re.split(r"[;|\n·]", text)
    return [term.strip() for term in (terms if len(terms) > 1 else text.split(",")) if term.strip()]


def split_authors(text: str) -> list[str]:
    """The names in "Lee, A.; Wu, B.", "Lee A., Wu B.", "Lee, A., & Wu, B." or "Ann Lee and Bo Wu".

    What is in brackets stays with its name, for `read_author`.
    """
    text = _UNSPLIT.sub(lambda aside: aside[0].translate(_HIDE), _without_degrees(text))
    if len(names := re.split(r"[;|\n]", text)) == 1:
        names = [name for part in re.split(r",?\s(?:and|&)\s", text) for name in _split_commas(part)]
    return [name for hidden in names if (name := hidden.translate(_SHOW).strip())]


def read_author(text: str) -> tuple[str, str]:
    """The name without marks, degrees or e-mail address, and the affiliation that was in brackets."""
    places = [place.strip() for place in _ASIDE.findall(text) if "@" not in place]
    name = _ASIDE.sub("", text).strip()
    name = _without_degrees(_MARK.sub("", name) if " " in name else name.rstrip("*")).strip(" ,")
    return name or text, "; ".join(place for place in places if any(map(str.isalpha, place)))


def _without_degrees(text: str) -> str:
    return _SHORT_DEGREE.sub(r"\1", _DEGREE.sub("", text))


def _split_commas(text: str) -> list[str]:
    parts = [part.strip() for part in _SUFFIX.sub(" ", text).split(",") if part.strip()]
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if len(parts) % 2 == 0 and all(
        " " not in family or " " not in given or family[0].islower() or _INITIALS.fullmatch(given)
        for family, given in pairs
    ):
        return [f"{family}, {given}" for family, given in pairs]
    return parts
