import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.text import clean, sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$\gamma$-ray bursts at $z\sim6$", "γ-ray bursts at z∼6"),
        (r"CO$_2$ in \textit{Gaia} and {\em Euclid}~data", "CO2 in Gaia and Euclid data"),
        (r"Schr\"{o}dinger, Poincar\'e, Fran\c{c}ois \cite{key}", "Schrödinger, Poincaré, François "),
        (r"50% of $\sim$20 stars, or 5\% \& more", "50% of ∼20 stars, or 5% & more"),
        (r"an $n$-body code, \unknown{kept}", "an n-body code, kept"),
        ("<jats:p>CO<sub>2</sub> in <i>E. coli</i></jats:p>", " CO2 in E. coli "),
        ("&alpha;-helix &amp; &#946;-sheet, p &amp;lt; 1", "α-helix & β-sheet, p < 1"),
        (
            "magnetic \ufb01eld, gal\u00adaxy, zero\u200bwidth, cafe\u0301",
            "magnetic field, galaxy, zerowidth, café",
        ),
        ("galax-\nies, X-\nray, pre-\nand post-war", "galaxies, X-ray, pre-\nand post-war"),
        ("BACKGROUND: Ice melts. Materials and methods: We watched.", "Ice melts. We watched."),
        ("Context. Ice melts. Aims. We watch it.", "Ice melts. We watch it."),
        ("<h4>Results</h4>Ice melts.", " Ice melts."),
        ("Ice melts. © 2019 Made-up Press B.V. All rights reserved.", "Ice melts. "),
        ("Ice melts. (C) 2004 Made-up Press Ltd. Published by Nobody Inc.", "Ice melts. "),
        ("© 2019 The Authors. We show that ice melts.", "We show that ice melts."),
        ("Ice melts. Copyright © 2020 by the authors.", "Ice melts. "),
        ("[No abstract available]", ""),
    ],
)
def test_reads_what_the_text_stands_for(text, expected):
    assert clean(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "For a<b and c>d, p<0.05 in 5% of R&D staff.",
        "It costs $5 here and $10 there, or $5-$10.",
        "Copyright law and its results: a study of (c) and (d).",
        "Results show that methods matter.",
        "CRISPR: a tool. COVID: a disease.",
        "The Matlab© toolbox reads the files, and is fast.",
    ],
)
def test_leaves_prose_alone(text):
    assert clean(text).text == text


PIECES = [
    "$",
    r"\alpha",
    "{",
    "}",
    "<i>",
    "</i>",
    "&amp;",
    "-\n",
    "\ufb01",
    "\u200b",
    " ",
    ". ",
    "AIMS: ",
    "©",
    "x",
    "\\",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.data())
def test_offsets_stay_inside_the_text_and_in_order(text, data):
    cleaned = clean(text)
    a, b, c = sorted(data.draw(st.integers(0, len(cleaned.text))) for _ in range(3))
    start, end = cleaned.original(a, b)
    assert 0 <= start <= end <= cleaned.original(a, c)[1] <= len(text)


@given(st.lists(st.sampled_from(["<b>", "&lt;", r"$\mu$", "\ufb02", "\u00ad", "word"]), max_size=12))
def test_a_word_among_markup_is_found_again(pieces):
    text = " ".join([*pieces, "needle", *pieces])
    cleaned = clean(text)
    at = cleaned.text.index("needle")
    assert text[slice(*cleaned.original(at, at + 6))] == "needle"


@pytest.mark.parametrize(
    "unit", ["$", "<a ", "\\cite{", ". A: ", "© ", "\n ", "-\n", "&", ".", "<!--", "\u0301"]
)
def test_repeated_signs_take_linear_time(unit):
    text = "x: " + unit * 30_000
    began = time.process_time()
    clean(text), sentences(text)
    assert time.process_time() - began < 2


def test_sentences():
    text = " We saw E. coli (Fig. 2), e.g. Lab strains. mRNA fell by 2.5 times! Why?\n\nno stop"
    assert [text[start:end] for start, end in sentences(text)] == [
        "We saw E. coli (Fig. 2), e.g. Lab strains.",
        "mRNA fell by 2.5 times!",
        "Why?",
        "no stop",
    ]
    assert len(sentences("all is lower case . so is this .")) == 2
    assert sentences(" ") == []
