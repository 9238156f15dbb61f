"""An ontology's file, whatever its format, as valid RDF."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile

from pyoxigraph import Quad, RdfFormat

from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.obo import read_obo
from kg_ontologies.rdf import read_rdf
from kg_ontologies.repairs import Repairs
from kg_ontologies.tables import read_table, read_workbook
from kg_ontologies.workbooks import WORKBOOK, ZIP

MAX_BYTES = 512 * 2**20
TABLES = (".csv", ".tsv", ".tab")
BESIDE = re.compile(r"/$|(^|/)(\.|__MACOSX|readme|licen[cs]e)", re.IGNORECASE)
MESH_RDF = b"> <http://id.nlm.nih.gov/mesh/vocab#"
FORMATS = "Give RDF (Turtle, RDF/XML, JSON-LD, N-Triples, N-Quads, TriG), OBO, or a table of terms."
RECORDS = re.compile(  # JSON Lines, RIS, MEDLINE, EndNote, BibTeX, Web of Science
    r'\A\s*\{ ?"[^\n]*\}\s*\n\{|^(?:TY  - |PMID- |%0 \w|@\w+ ?\{[^\s,]*,|FN .*\nVR )', re.MULTILINE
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
        triples = _read(*_unpacked(data, name.suffix), repairs)
    except (InputError, TooLargeError) as error:
        raise type(error)(f"{filename}: {error}") from error
    return Source(triples, repairs.notes())


def _unpacked(data: bytes, suffix: str) -> tuple[bytes, str]:
    """The content, and the suffix that is a hint to its format."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        if data.startswith(ZIP):
            data, suffix = _unzipped(data)
    except (OSError, EOFError, zlib.error, BadZipFile, RuntimeError) as error:
        raise InputError(f"the packed data is damaged or locked ({error}). Download it again.") from error
    if MESH_RDF in data[:4096] and b"/skos/" not in data[:4096]:
        raise InputError("it is NLM's MeSH RDF, which is not SKOS. Give NLM's descriptors, descYYYY.xml.")
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"it is over {MAX_BYTES >> 20} MB when unpacked. Load a part of it.")
    if suffix != ".xlsx" and data.startswith((ZIP, b"BZh9", b"\xfd7zXZ", b"\x1f\x8b")):
        raise InputError("it is an archive. Unpack it.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or locked Office file. Save it as xlsx or CSV, with no password.")
    if not data.strip():
        raise InputError(f"it is empty. {FORMATS}")
    return data, suffix


def _unzipped(data: bytes) -> tuple[bytes, str]:
    """A workbook as it is, or an archive's one file, apart from its notes."""
    with ZipFile(io.BytesIO(data)) as archive:
        if WORKBOOK in archive.namelist():
            return data, ".xlsx"
        names = [name for name in archive.namelist() if not BESIDE.search(name)]
        if len(names) != 1:
            raise InputError(f"it is an archive of {len(names):,} files. Unpack it, and give one of them.")
        with archive.open(names[0]) as file:
            return file.read(MAX_BYTES + 1), PurePosixPath(names[0].lower()).suffix


def _read(data: bytes, suffix: str, repairs: Repairs) -> list[Quad]:
    if data.startswith(ZIP):
        return read_workbook(data, repairs)
    # Only ASCII marks a format, and this much of it survives in UTF-8, UTF-16 and Latin-1 alike.
    opening = data[:16384].decode("ascii", "ignore").replace("\0", "")
    if RECORDS.search(opening[:2000]):
        raise InputError("it holds records of documents, not terms. Add those with `kgserver add`.")
    if "<DescriptorRecordSet" in opening:
        from kg_ontologies.mesh import read_mesh

        return read_mesh(data)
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
