"""The country that an address names."""

import re
from functools import cache
from typing import NamedTuple

from kg_indexing.tasks.names import words

_OTHER_NAMES = {
    "AE": "uae",
    "BR": "brasil",
    "CD": "democratic republic of congo, democratic republic of the congo, dr congo",
    "CH": "schweiz, suisse",
    "CI": "ivory coast",
    "CN": "prc, p r c, people s republic of china, peoples republic of china",
    "DE": "deutschland, frg",
    "ES": "espana",
    "GB": "uk, u k, england, scotland, wales, northern ireland, great britain",
    "IT": "italia",
    "KP": "democratic people s republic of korea",
    "KR": "korea",
    "MK": "macedonia",
    "MO": "macau",
    "NL": "holland, nederland",
    "PS": "palestine",
    "RU": "russia",
    "SA": "ksa",
    "TR": "turkey",
    "TW": "roc, r o c, republic of china",
    "US": "usa, u s a",
}
_FEDERATIONS = ("US", "CA", "AU")
"""Their addresses often stop at the state."""
_LONGEST = 6
_MAIL = re.compile(r"@[\w.-]+\.([a-z]{2})\b", re.IGNORECASE)
_OLD_STATES = "Ariz Calif Colo Conn Fla Ill Mass Md Mich Minn Mo Pa Tenn Tex Va Wash Wis"
_STATE = re.compile(r"\s*([A-Z][A-Za-z]{1,4})\b(?:\W*$|\.? +[A-Z]?\d)|.* ([A-Z]{2}) +\d{5}-\d{4}")
"""A state's code, alone or before a postal code."""
_ADDRESS = re.compile(r"(?<!\S)\S*@\S+|\b(?:Electronic address|e-?mail)\b:?", re.IGNORECASE)


class Country(NamedTuple):
    code: str
    """ISO 3166-1 alpha-2."""
    name: str


def without_mail(address: str) -> str:
    return _ADDRESS.sub("", address)


def country_called(name: str) -> Country | None:
    """By any of its own names, such as USA, and not by a state's."""
    places, countries, _ = _gazetteer()
    code = places.get(tuple(words(name)), "")
    if code in _FEDERATIONS and " ".join(words(name)) not in _OTHER_NAMES.get(code, "").split(", "):
        return None  # a state, or a name that the country is found by anyway
    return countries.get(code)


def is_place(text: str) -> bool:
    return tuple(words(text)) in _gazetteer()[0]


def country_of(address: str) -> Country | None:
    """The last country or state that ends a part of the address, or else the mail address's domain."""
    places, countries, states = _gazetteer()
    text = without_mail(address)
    for part in reversed(re.split(r"[,;()]|(?<=\w\w)\. ", text)):
        tokens = [word for word in words(part) if word.isalpha()]
        for length in range(min(len(tokens), _LONGEST), 0, -1):
            if code := places.get(tuple(tokens[-length:])):
                if code == "GE" and not re.search(r"Tbilisi|Batumi|Kutaisi|\.ge\b", address):
                    code = "US"
                return countries[code]
        if (state := _STATE.match(part)) and (code := states.get(state[1] or state[2])):
            return countries[code]
    mail = _MAIL.search(address)
    return countries.get(mail[1].upper().replace("UK", "GB")) if mail else None


@cache
def _gazetteer() -> tuple[dict[tuple[str, ...], str], dict[str, Country], dict[str, str]]:
    import pycountry

    names = {}
    states = dict.fromkeys(_OLD_STATES.split(), "US")
    for region in (r for code in _FEDERATIONS for r in pycountry.subdivisions.get(country_code=code) or ()):  # type: ignore[no-untyped-call]
        names[region.name] = region.country_code
        states.setdefault(region.code[3:], region.country_code)
    countries = {}
    for country in pycountry.countries:
        own = [getattr(country, kind, "") for kind in ("common_name", "name", "official_name")]
        names |= dict.fromkeys(filter(None, own), country.alpha_2)
        countries[country.alpha_2] = Country(country.alpha_2, own[0] or own[1])
    names |= {name: code for code, others in _OTHER_NAMES.items() for name in others.split(", ")}
    return {tuple(words(name)): code for name, code in names.items()}, countries, states
