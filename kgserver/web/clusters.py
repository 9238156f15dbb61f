"""The labelled tree of a search or of the collection."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response

from kg_ontologies.errors import NotFoundError
from kg_search.clustering.tree import Cluster, Clustering
from kgserver.http.dependencies import Served
from kgserver.web.frame import Offset, download, here, page, pages, see
from kgserver.web.jobs import Job, Queued, progress_page

SUFFIXES = {"csv": "csv", "newick": "nwk", "skos": "ttl"}

router = pages()


@router.get("/clusters")
def clusters(
    request: Request,
    collection: Served,
    queues: Queued,
    q: str = "",
    ontology: str | None = None,
    at: Annotated[str, Query(pattern=r"^([0-9]{1,9}\.)*$")] = "",
    max_size: int | None = None,
    offset: Offset = 0,
    revision: int | None = None,
    format: Literal["json", "csv", "newick", "skos"] | None = None,
) -> Response:
    """`at` leads down from the root: `0.2.` is the third child of the first."""
    from kg_search.clustering.formats import as_file

    status = collection.status()
    if not status.documents:
        return page(request, "empty.html", status, section="Clusters")
    job = queues.clusters.start(
        Job(f"Clustering the best hits for “{q}”" if q else f"Clustering {status.documents:,} documents"),
        lambda _: collection.clusters(q=q or None, ontology=ontology, max_size=max_size),
        key=(q, ontology, max_size, revision or status.revision),
    )
    if not (job.ended.is_set() or revision):  # Otherwise each write meanwhile would start the work anew.
        return see(here(request).but(revision=status.revision))
    if not job.succeeded:
        return progress_page(request, job, "Clusters")
    found: Clustering = job.result
    if format and format in SUFFIXES:
        text, media_type = as_file(found, format)
        return download(text, f"clusters.{SUFFIXES[format]}", media_type)
    trail = [("", found.tree)]
    for step in at.split(".")[:-1]:
        address, cluster = trail[-1]
        child = cluster.children[int(step)] if int(step) < len(cluster.children) else None
        if not isinstance(child, Cluster):
            raise NotFoundError("The tree has no such cluster. It changes with the collection.")
        trail.append((f"{address}{step}.", child))
    return page(
        request, "clusters.html", found, trail=trail, q=q, offset=offset, status=status, max_size=max_size
    )
