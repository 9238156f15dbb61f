"""The terms of a collection: phrases that end in a noun and keep to a topic, with their other wordings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kg_indexing.languages import grammar
from kg_indexing.learning.acronyms import defined_acronyms
from kg_indexing.learning.vectors import latent, matrix_of, tf_idf
from kg_indexing.phrases import Phrases, key_phrases, term_key
from kg_indexing.text import sentences
from kg_ontologies.arrays import Flags, Floats, Rows

NOUN_PAUSES = 0.08
"""A noun stands before a pause at least this often. Verbs and adjectives seldom do."""
WORD_COHERENCE = 0.04
PHRASE_COHERENCE = 0.025
CORE_SHARE = 0.1
"""A term that this share of the texts have is the topic of the collection itself."""
FRAGMENT_SHARE = 0.85
"""A phrase that lies in one longer term this often is no term."""
MOST_WORDINGS = 6


@dataclass(frozen=True)
class Term:
    key: str
    label: str
    others: list[str]
    """Its acronyms and other spellings."""
    documents: int


class Terminology(NamedTuple):
    terms: list[Term]
    """The best first."""
    documents: sparse.csr_array
    """1 where a document has a term."""
    sentences: sparse.csr_array
    """1 where a sentence has a term."""


def find_terms(texts: Sequence[str], language: str, least: int, most: int, seed: int) -> Terminology:
    """The `most` best terms among those that `least` of the cleaned texts have."""
    lines, owners = split_sentences(texts)
    phrases = key_phrases(lines, language)
    wordings = phrases.wordings(_candidates(phrases, language)[phrases.ids])
    names, acronyms = _merge_variants(wordings, defined_acronyms(lines, language), language)
    keys = sorted(set(names.values()))
    if not keys:
        return Terminology([], owners[:, :0], owners.T[:, :0])
    columns = {key: column for column, key in enumerate(keys)}
    places = np.array([columns[names[key]] if key in names else -1 for key in phrases.keys], np.int32)[
        phrases.ids
    ]
    by_line = matrix_of(phrases.rows(places >= 0, places), len(keys)).sign()
    by_text = (owners @ by_line).sign()
    kept, counts = _ranked(keys, by_text, least, language, seed)[:most], by_text.sum(axis=0)
    terms = [_term(keys[i], wordings[keys[i]], acronyms[keys[i]], int(counts[i])) for i in kept]
    return Terminology(terms, by_text[:, kept], by_line[:, kept])


def split_sentences(texts: Sequence[str]) -> tuple[list[str], sparse.csr_array]:
    """All the sentences, and a matrix with 1 where a text has one."""
    cuts = [sentences(text) for text in texts]
    lines = [text[start:end] for text, spans in zip(texts, cuts, strict=True) for start, end in spans]
    starts = np.cumsum([0, *map(len, cuts)])
    return lines, matrix_of(Rows(starts, np.arange(len(lines), dtype=np.int32)), len(lines))


def heads(key: str, language: str) -> list[str]:
    """What a term may be a kind of, the longest first: "matter halo" and "halo" for "dark matter halo"."""
    words = key.split()
    if grammar(language).head_first:
        return [" ".join(words[:end]) for end in range(len(words) - 1, 0, -1)]
    return [" ".join(words[start:]) for start in range(1, len(words))]


def _ranked(keys: list[str], by_text: sparse.csr_array, least: int, language: str, seed: int) -> list[int]:
    counts, coherence = by_text.sum(axis=0), _coherence(by_text, seed)
    single = np.array([" " not in key for key in keys], bool)
    bar = np.where(single, WORD_COHERENCE, PHRASE_COHERENCE)
    topical = (coherence >= bar) | (counts >= CORE_SHARE * by_text.shape[0])
    kinds: Counter[str] = Counter()
    nested: Counter[str] = Counter()
    for i in np.flatnonzero(counts >= least):
        kinds.update(heads(keys[i], language) if topical[i] else [])
        words = keys[i].split()
        for start, end in combinations(range(len(words) + 1), 2):
            if (part := " ".join(words[start:end])) != keys[i]:
                nested[part] = max(nested[part], counts[i])
    scores = counts * np.sqrt(np.maximum(coherence, bar)) * np.where(single, 0.5, 1)
    return [
        i
        for i in np.argsort(-scores, kind="stable").tolist()
        if counts[i] >= least
        and (topical[i] or kinds[keys[i]] >= 5)
        and nested[keys[i]] < FRAGMENT_SHARE * counts[i]
    ]


def _candidates(phrases: Phrases, language: str) -> Flags:
    """The keys that often stand alone. Where the noun comes last, their last word must be one."""
    words: dict[str, int] = {}
    lasts = np.array([words.setdefault(key.rpartition(" ")[2], len(words)) for key in phrases.keys], np.int32)
    once = np.unique(phrases.ends, return_index=True)[1]
    uses, paused = (
        np.bincount(lasts[phrases.ids[once]], weights, len(words))[lasts]
        for weights in (None, phrases.paused[once])
    )
    noun, doubtful = paused >= np.maximum(2, NOUN_PAUSES * uses), paused + 1 >= NOUN_PAUSES * uses
    long = np.array([" " in key for key in phrases.keys], bool)
    return np.asarray(phrases.recurring() & (noun | (long & (doubtful | grammar(language).head_first))))


def _merge_variants(
    wordings: defaultdict[str, Counter[str]], defined: dict[str, str], language: str
) -> tuple[dict[str, str], defaultdict[str, list[str]]]:
    """The key under which each key is counted, and the acronyms of each. `wordings` are merged in place.

    "lightcurve" joins "light curve", "AGN" its long form, and "DM halo" joins "dark matter halo".
    """
    long_keys = {}
    for acronym, text in defined.items():
        short, long = term_key(acronym, language), term_key(text, language)
        used = wordings.get(short, Counter())
        if 2 * (used[acronym] + used[f"{acronym}s"]) >= used.total():  # It is not an ordinary word too.
            long_keys[short] = long
            wordings[long][text] += 1
    names, closed = {}, dict[str, str]()
    for key in sorted(wordings, key=lambda key: (-wordings[key].total(), key)):
        names[key] = closed.setdefault(key.replace(" ", ""), key)
    acronyms: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in list(names.items()):
        spelled_out = " ".join(long_keys.get(word, word) for word in key.split())
        if spelled_out != key and spelled_out in names:
            names[key] = names[spelled_out]
            acronyms[names[key]].append(wordings[key].most_common(1)[0][0])
        elif name != key:
            wordings[name] += wordings[key]
    for acronym, text in defined.items():
        if (short := term_key(acronym, language)) in long_keys and short not in names:
            acronyms[names[term_key(text, language)]].append(acronym)
    return names, acronyms


def _coherence(by_text: sparse.csr_array, seed: int) -> Floats:
    """The mean cosine of two texts that have a term. It is about 0 for "valuable insights"."""
    vectors = latent(tf_idf(by_text), min(64, max(2, by_text.shape[0] // 4)), seed)
    vectors -= vectors.mean(axis=0)
    counts, lengths = by_text.sum(axis=0), (vectors**2).sum(axis=1)
    products = ((by_text.T @ vectors) ** 2).sum(axis=1) - by_text.T @ lengths
    return np.asarray(products / np.maximum(counts * (counts - 1), 1) / max(lengths.mean(), 1e-9), np.float32)


def _term(key: str, wordings: Counter[str], acronyms: list[str], documents: int) -> Term:
    spellings: dict[str, str] = {}
    for text, count in wordings.most_common():
        if not spellings or (count > 1 and not re.search("['’_]", text)):
            spellings.setdefault(text.casefold(), text)
    label, *others = list(spellings.values())[:MOST_WORDINGS]
    return Term(key, label, sorted({*acronyms, *others} - {label}), documents)
