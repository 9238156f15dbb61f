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
from kg_indexing.learning.acronyms import defined_acronyms, term_key
from kg_indexing.learning.vectors import latent, matrix_of, tf_idf
from kg_indexing.phrases import Phrase, count_phrases, key_phrases
from kg_indexing.text import sentences
from kg_ontologies.arrays import Floats, Rows

PAUSES = frozenset(".,;:()?!")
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
    phrases = [key_phrases(line, language) for line in lines]
    wordings = _wordings(phrases, _candidates(lines, phrases, language))
    names, acronyms = _merge_variants(wordings, defined_acronyms(lines, language), language)
    keys = sorted(set(names.values()))
    if not keys:
        return Terminology([], owners[:, :0], owners.T[:, :0])
    columns = {key: column for column, key in enumerate(keys)}
    by_line = matrix_of(
        Rows.of([columns[names[each.key]] for each in found if each.key in names] for found in phrases),
        len(keys),
    ).sign()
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


def _candidates(lines: Sequence[str], phrases: Sequence[list[Phrase]], language: str) -> set[str]:
    """The phrases that often stand alone. Where the noun comes last, their last word must be one."""
    uses: Counter[str] = Counter()
    paused: Counter[str] = Counter()
    for line, found in zip(lines, phrases, strict=True):
        for end, word in {phrase.end: phrase.key.rpartition(" ")[2] for phrase in found}.items():
            uses[word] += 1
            paused[word] += (line[end : end + 2].strip() or ".")[0] in PAUSES
    nouns = {word for word, count in uses.items() if paused[word] >= max(2, NOUN_PAUSES * count)}
    doubtful = {word for word, count in uses.items() if paused[word] + 1 >= NOUN_PAUSES * count}
    any_end = grammar(language).head_first
    keys = (each.key for each in count_phrases(phrases))
    return {key for key in keys if key in nouns or (" " in key and (any_end or key.split()[-1] in doubtful))}


def _wordings(phrases: Sequence[list[Phrase]], keys: set[str]) -> defaultdict[str, Counter[str]]:
    wordings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for found in phrases:
        for phrase in found:
            if phrase.key in keys:
                wordings[phrase.key][" ".join(phrase.text.split())] += 1
    return wordings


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
