"""A record's fields in OpenAlex, Crossref, CSL-JSON, and the corpora of BEIR and Annif."""

import re
from collections.abc import Callable
from typing import Any

from kg_indexing.notation import split_terms
from kg_indexing.readers.fields import author, inverted

Fields = dict[str, Any]
_OURS = frozenset(("authors", "year", "venue", "subjects", "reviews"))
_OURS_IF_IN_DOUBT = frozenset(("doi", "keywords", "url", "source_id"))
_CSL_TYPES = ("article-journal", "article-magazine", "article-newspaper", "paper-conference", "webpage")


def schema_of(value: Fields) -> tuple[str, Callable[[Fields], Fields]] | None:
    """None for our own records, whatever metadata they carry."""
    if not _OURS.isdisjoint(value):
        return None
    if (
        "authorships" in value
        or "abstract_inverted_index" in value
        or ("publication_year" in value and "display_name" in value)
    ):
        return "OpenAlex", _openalex
    if "DOI" in value and (isinstance(value.get("title"), list) or "member" in value):
        return "Crossref", _csl
    people = value.get("author")
    if (
        isinstance(value.get("issued"), dict)
        or (isinstance(people, list) and people and isinstance(people[0], dict) and "name" not in people[0])
        or "container-title" in value
        or (
            "type" in value
            and _OURS_IF_IN_DOUBT.isdisjoint(value)
            and ("DOI" in value or "URL" in value or value["type"] in _CSL_TYPES)
        )
    ):
        return "CSL-JSON", _csl
    return None


def corpus_document(value: Fields) -> Fields:
    """BEIR's `_id` is the document's id, as its relevance judgements name it. Annif's is only kept."""
    names = {"text": "abstract", "document_id": "source_id"} | ({} if "id" in value else {"_id": "id"})
    fields = {names.get(key, key): item for key, item in value.items()}
    if "_id" not in value and isinstance(metadata := value.get("metadata"), dict):
        fields = {key: item for key, item in metadata.items() if key != "id"} | fields
        del fields["metadata"]
    if isinstance(subjects := value.get("subjects"), list) and all(isinstance(s, dict) for s in subjects):
        fields["subjects"] = [subject["uri"] for subject in subjects if "uri" in subject]
        if labels := [
            subject["label"] for subject in subjects if "uri" not in subject and "label" in subject
        ]:
            fields["headings"] = labels
    return fields


def _openalex(work: Fields) -> Fields:
    index, ids, mesh = (
        work.get("abstract_inverted_index") or {},
        work.get("ids") or {},
        work.get("mesh") or [],
    )
    words = sorted((int(place), word) for word, places in index.items() for place in places)
    return {
        "title": work.get("title") or work.get("display_name"),
        "abstract": " ".join(word for _, word in words) or work.get("abstract"),
        "authors": [_openalex_author(authorship) for authorship in work.get("authorships") or []],
        "year": work.get("publication_year"),
        "venue": ((work.get("primary_location") or {}).get("source") or {}).get("display_name"),
        "doi": work.get("doi"),
        "headings": [heading["descriptor_name"] for heading in mesh],
        "mesh_ids": [heading["descriptor_ui"] for heading in mesh],
        "openalex": work.get("id"),
        "pmid": (ids.get("pmid") or "").rpartition("/")[2],
        "pmcid": (ids.get("pmcid") or "").rpartition("/")[2],
        "language": work.get("language"),
        "type": work.get("type"),
    } | {key: (work.get("biblio") or {}).get(key) for key in ("volume", "issue", "first_page", "last_page")}


def _openalex_author(authorship: Fields) -> dict[str, str]:
    person = authorship.get("author") or {}
    institutions = [place.get("display_name") or "" for place in authorship.get("institutions") or []]
    return author(
        person.get("display_name") or authorship.get("raw_author_name") or "",
        authorship.get("raw_affiliation_strings") or institutions,
        person.get("orcid"),
    )


def _csl(work: Fields) -> Fields:
    """Crossref's records are CSL-JSON with titles in lists and abstracts in JATS."""
    from kg_indexing.readers.markup import markup_text

    def text(key: str) -> str:
        value = work.get(key) or ""
        return markup_text(str(value[0] if isinstance(value, list) else value))

    issued = work.get("issued") or work.get("published") or {}
    if isinstance(issued, dict):
        issued = ((issued.get("date-parts") or [[]])[0] or [issued.get("raw") or issued.get("literal")])[0]
    return {
        "title": ": ".join(filter(None, (text("title"), text("subtitle")))),
        "abstract": text("abstract"),
        "authors": [_csl_author(person) for person in work.get("author") or []],
        "date": issued,
        "venue": text("container-title"),
        "doi": work.get("DOI"),
        "keywords": split_terms(text("keyword")),
        "pmid": work.get("PMID") or "".join(re.findall(r"(?m)^PMID: (\d+)", work.get("note") or "")[:1]),
        "pmcid": work.get("PMCID"),
        "arxiv": text("URL").partition("arxiv.org/abs/")[2],
        "url": work.get("URL"),
        "source_id": work.get("id"),
        "pages": work.get("page"),
    } | {key: work.get(key) for key in ("volume", "issue", "publisher", "language", "type")}


def _csl_author(person: Fields | str) -> dict[str, str]:
    if isinstance(person, str):
        return author(person)
    family = " ".join(filter(None, (person.get("non-dropping-particle"), person.get("family"))))
    given = " ".join(filter(None, (person.get("given"), person.get("dropping-particle"))))
    return author(
        inverted(family, given) or person.get("literal") or person.get("name") or "",
        [place.get("name", "") for place in person.get("affiliation") or []],
        person.get("ORCID"),
    )
