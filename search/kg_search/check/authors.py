"""Whether two bylines name one person. In doubt they do: the mark only asks an editor to look."""

from collections import defaultdict
from collections.abc import Sequence

from kg_indexing.records import Author
from kg_indexing.tasks.names import read_name, read_orcid


def shared_authors(ours: Sequence[Author], theirs: Sequence[Author]) -> list[str]:
    """As `theirs` spells them. An ORCID on both sides decides, else surname and given name or initial."""
    if not (ours and theirs):
        return []
    namesakes = defaultdict(list)
    for author in ours:
        namesakes[read_name(author.name).family].append(author)
    orcids = {read_orcid(author.orcid) for author in ours} - {""}
    shared = [
        author.name
        for author in theirs
        if read_orcid(author.orcid) in orcids
        or any(_alike(author, other) for other in namesakes[read_name(author.name).family])
    ]
    return list(dict.fromkeys(shared))


def _alike(a: Author, b: Author) -> bool:
    if not a.name.strip() or (read_orcid(a.orcid) and read_orcid(b.orcid)):
        return False
    ours, theirs = ("".join(read_name(author.name).given[:1]) for author in (a, b))
    return ours.startswith(theirs) or theirs.startswith(ours)
