"""An ontology's file, whatever its format, as valid RDF."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from pyoxigraph import Quad, RdfFormat

from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.obo import read_obo
from kg_ontologies.rdf import read_rdf
from kg_ontologies.repairs import Repairs
from kg_ontologies.tables import NOT_TERMS, read_table

MAX_BYTES = 512 * 2**20
TABLES = (".csv", ".tsv", ".tab")
FORMATS = (
    "Give RDF (Turtle, RDF/XML, JSON-LD, N-Triples, N-Quads, TriG), OBO, or a CSV or TSV table of terms."
)
# The first that matches the file's opening decides. The TriG parser reads Turtle and N-Triples too.
SYNTAXES = {
    r"\A\s*(<\?xml|<!|<[\w:.-]+\s+[\w:.-]+\s*=|<html)": RdfFormat.RDF_XML,
    r'\A\s*(\{\s*"|\[\s*\{)': RdfFormat.JSON_LD,
    r"^[ \t]*(@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:\s*<|base\s+<))": RdfFormat.TRIG,
    r'^(<[^>\n]*>|_:\S+)\s+<[^>\n]*>\s+(<[^>\n]*>|_:\S+|".*"\S*)\s+(<[^>\n]*>|_:\S+)\s*\.': RdfFormat.N_QUADS,
    r"\A\s*(#.*\n\s*)*(<[^>\n]*>|_:\S+)\s+(<|a\s|\{)": RdfFormat.TRIG,
}
SUFFIXES = {
    **dict.fromkeys((".ttl", ".nt", ".n3", ".trig", ".owl"), RdfFormat.TRIG),
    **dict.fromkeys((".rdf", ".xml", ".rdfs"), RdfFormat.RDF_XML),
    **dict.fromkeys((".jsonld", ".json"), RdfFormat.JSON_LD),
    ".nq": RdfFormat.N_QUADS,
}


@dataclass(frozen=True)
class Source:
    triples: list[Quad]
    repairs: list[str]


def read_source(data: bytes, filename: str, base: str | None = None) -> Source:
    """Nothing is fetched. Relative IRIs and a table's terms go under `base`, by default one from the name."""
    name = PurePosixPath(filename.lower().removesuffix(".gz"))
    repairs = Repairs(base or f"urn:kgserver:concept:{quote(name.name.partition('.')[0], safe='')}/")
    try:
        triples = _read(_unpacked(data), name.suffix, repairs)
    except (InputError, TooLargeError) as error:
        raise type(error)(f"{filename}: {error}") from error
    return Source(triples, repairs.notes())


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"the gzip data is damaged ({error}). Download it again.") from error
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"it is over {MAX_BYTES >> 20} MB when unpacked. Load a part of it.")
    if data.startswith((b"PK\x03\x04", b"BZh9", b"\xfd7zXZ", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
        raise InputError("it is an archive or a workbook. Unpack it, or save the sheet as CSV.")
    if not data.strip():
        raise InputError(f"it is empty. {FORMATS}")
    return data


def _read(data: bytes, suffix: str, repairs: Repairs) -> list[Quad]:
    # Only ASCII marks a format, and this much of it survives in UTF-8, UTF-16 and Latin-1 alike.
    opening = data[:16384].decode("ascii", "ignore").replace("\0", "")
    if re.match(r'\s*\{ ?"[^\n]*\}\s*\n\{', opening):  # JSON Lines
        raise InputError(NOT_TERMS)
    if suffix in TABLES:
        return read_table(_text(data), repairs, plain_list=True)
    if re.match(r"\s*(#.*\n\s*)*(Prefix|Ontology)[(:]", opening):
        raise InputError("it is in OWL's functional or Manchester syntax. Save it as RDF/XML or Turtle.")
    syntax = next((s for pattern, s in SYNTAXES.items() if re.search(pattern, opening, re.MULTILINE)), None)
    if not syntax and (suffix == ".obo" or re.search(r"^(format-version:|\[Term\])", opening, re.MULTILINE)):
        return read_obo(_text(data), repairs)
    if syntax := syntax or SUFFIXES.get(suffix):
        return read_rdf(data, syntax, repairs)
    try:
        return read_table(_text(data), repairs, plain_list=suffix == ".txt")
    except InputError as error:
        raise InputError(f"its format is not known. {FORMATS} Read as a table: {error}") from error


def _text(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, prefer_superset=True, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise InputError("it is not text. Save it as UTF-8.")
    return data.decode(encoding, errors="replace")
