"""A record's fields in PubMed XML, JATS, Atom and OAI-PMH."""

import re
from collections.abc import Iterable
from typing import Any

from kg_indexing.notation import year_of
from kg_indexing.readers.fields import author, doi_in, inverted
from kg_indexing.readers.markup import Element, find, first, text_of, texts


def pubmed(record: Element) -> dict[str, Any]:
    def within(path: str) -> list[Element]:
        return find(record, f"MedlineCitation/Article/{path}") or find(record, f"BookDocument/{path}")

    parts = [(part.get("Label", "UNLABELLED"), text_of(part)) for part in within("Abstract/AbstractText")]
    lists = within("AuthorList") or within("Book/AuthorList")
    headings = find(record, "*/MeshHeadingList/MeshHeading/DescriptorName")
    return {
        "title": first(
            record, "*/Article/ArticleTitle", "*/ArticleTitle", "*/*/BookTitle", "*/*/VernacularTitle"
        ),
        "abstract": " ".join(text if label == "UNLABELLED" else f"{label}: {text}" for label, text in parts),
        "authors": [
            author(
                inverted(first(a, "LastName", "CollectiveName"), first(a, "ForeName", "Initials")),
                texts(a, ".//Affiliation"),
                first(a, "Identifier[@Source='ORCID']"),
            )
            for people in lists
            if people.get("Type") != "editors"
            for a in find(people, "Author")
        ],
        "date": first(record, ".//PubDate/Year", ".//PubDate/MedlineDate"),
        "venue": first(record, "*/Article/Journal/Title"),
        "doi": first(record, "*/ArticleIdList/ArticleId[@IdType='doi']", "*/*/ELocationID[@EIdType='doi']"),
        "keywords": texts(record, "*/KeywordList/Keyword"),
        "headings": [text_of(heading) for heading in headings],
        "mesh_ids": [heading.get("UI", "") for heading in headings],
        "pmid": first(record, "*/PMID"),
        "pmcid": first(record, "*/ArticleIdList/ArticleId[@IdType='pmc']"),
        "volume": first(record, "*/Article/Journal/JournalIssue/Volume"),
        "issue": first(record, "*/Article/Journal/JournalIssue/Issue"),
        "pages": first(record, "*/Article/Pagination/MedlinePgn"),
        "language": first(record, "*/Article/Language"),
    }


def jats(article: Element) -> dict[str, Any]:
    front = find(article, "front")[0]
    abstracts = sorted(find(front, "*/abstract"), key=lambda abstract: "abstract-type" in abstract.attrib)
    return {
        "title": ": ".join(
            texts(front, "*/title-group/article-title") + texts(front, "*/title-group/subtitle")
        ),
        "abstract": text_of(abstracts[0]) if abstracts else None,
        "authors": list(_jats_authors(front)),
        "date": first(front, "*/pub-date/year"),
        "venue": first(front, ".//journal-title"),
        "doi": first(front, "*/article-id[@pub-id-type='doi']"),
        "keywords": texts(front, "*/kwd-group/kwd"),
        "pmid": first(front, "*/article-id[@pub-id-type='pmid']"),
        "pmcid": first(front, "*/article-id[@pub-id-type='pmcid']", "*/article-id[@pub-id-type='pmc']"),
        "volume": first(front, "*/volume"),
        "issue": first(front, "*/issue"),
        "first_page": first(front, "*/fpage"),
        "last_page": first(front, "*/lpage"),
    }


def _jats_authors(front: Element) -> Iterable[dict[str, str]]:
    places = {place.get("id"): text_of(place) for place in find(front, ".//aff")}
    for person in find(front, "article-meta/contrib-group/contrib"):
        if person.get("contrib-type", "author") == "author":
            links = [link for xref in find(person, "xref") for link in xref.get("rid", "").split()]
            own = [places[link] for link in links if link in places] + texts(person, "aff")
            name = first(person, "collab") or inverted(
                first(person, ".//surname"), first(person, ".//given-names")
            )
            yield author(
                name or first(person, "string-name"),
                own or (places.values() if len(places) == 1 else ()),
                first(person, "contrib-id[@contrib-id-type='orcid']"),
            )


def atom(entry: Element) -> dict[str, Any]:
    link = first(entry, "id")
    return {
        "title": first(entry, "title"),
        "abstract": first(entry, "summary", "content"),
        "authors": [author(first(a, "name"), texts(a, "affiliation")) for a in find(entry, "author")],
        "date": first(entry, "published", "updated"),
        "doi": first(entry, "doi"),
        "arxiv": link.partition("arxiv.org/abs/")[2],
        "categories": [category.get("term", "") for category in find(entry, "category")],
        "url": link,
    }


def oai(record: Element) -> dict[str, Any]:
    for article in find(record, "metadata/article/front/.."):
        return jats(article)
    for work in find(record, "metadata/arXiv"):
        return {
            "title": first(work, "title"),
            "abstract": first(work, "abstract"),
            "authors": [
                author(inverted(first(a, "keyname"), first(a, "forenames")), texts(a, "affiliation"))
                for a in find(work, "authors/author")
            ],
            "date": first(work, "created"),
            "doi": first(work, "doi"),
            "arxiv": first(work, "id"),
            "categories": first(work, "categories").split(),
        }
    links = texts(record, "metadata/*/identifier")
    return {
        "title": first(record, "metadata/*/title"),
        "abstract": max(
            texts(record, "metadata/*/abstract") or texts(record, "metadata/*/description") or [""], key=len
        ),
        "authors": [author(name) for name in dict.fromkeys(texts(record, "metadata/*/creator"))],
        "year": min(filter(None, map(year_of, texts(record, "metadata/*/date"))), default=None),
        "doi": next(
            (
                link
                for link in links
                if " " not in link and re.search(r"(?i)doi|^10\.", link) and doi_in(link)
            ),
            None,
        ),
        "keywords": texts(record, "metadata/*/subject"),
        "arxiv": next((link.partition("/abs/")[2] for link in links if "arxiv.org/abs/" in link), None),
        "url": next((link for link in links if link.startswith("http")), None),
        "language": first(record, "metadata/*/language"),
    }
