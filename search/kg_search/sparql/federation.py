"""SERVICE, held to the hosts that the operator lists. Oxigraph would call any host."""

import re
from collections.abc import Collection

from kg_ontologies.errors import ForbiddenError
from kg_search.sparql.syntax import Edit, parse_without, rewrite, tokenize

_PLAIN_URL = re.compile(
    r"https?://(?P<authority>(?P<host>[\w.-]+|\[[\da-f:]+\])(:\d+)?)([/?][^\\\s>]*)?", re.I
)


def confine(query: str, hosts: Collection[str]) -> tuple[str, str]:
    """The query to run, with each allowed address written out, and a twin of it that calls nobody.

    A SERVICE that our tokens miss is still there when the query is parsed without the keyword, and fails.
    """
    if "service" not in query.lower():
        return query, query
    tokens = tokenize(query)
    calls = []
    for position, token in enumerate(tokens):
        if (token.kind, token.text) != ("word", "SERVICE"):
            continue
        rest = tokens[position + 1 : position + 3]
        silent = "SILENT" if rest and rest[0].text == "SILENT" else ""
        target = (rest[1:] if silent else rest)[:1]
        url = _PLAIN_URL.fullmatch(target[0].text) if target and target[0].kind == "iri" else None
        if not url or not {url["host"].lower(), url["authority"].lower()} & {host.lower() for host in hosts}:
            raise ForbiddenError(
                "SERVICE may only name, by its IRI, an endpoint on a host that the operator lists in "
                f"sparql_service_hosts. Listed now: {', '.join(hosts) or 'none'}."
            )
        calls.append(Edit(token.start, target[0].end, f" SERVICE {silent} <{url[0]}>"))
    offline = rewrite(query, [call._replace(text=" GRAPH <urn:x>") for call in calls])
    parse_without("service", offline)
    return rewrite(query, calls), offline
