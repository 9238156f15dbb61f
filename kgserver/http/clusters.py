"""Labelled clusters."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict

from kg_search.clustering import Method
from kg_search.clustering.tree import Clustering
from kgserver.collection.clusters import HITS
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["clusters"])


class ClusterRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt `ids` would cluster the whole collection.

    ids: list[str] | None = None
    q: str | None = None
    limit: int = HITS
    ontology: str | None = None
    method: Method = "communities"
    seed: int = 0
    max_size: int | None = None


@router.post("/clusters", response_model=Clustering)
def clusters(
    collection: Served, request: ClusterRequest, format: Literal["json", "csv", "newick", "skos"] = "json"
) -> Clustering | Response:
    """A labelled tree of these documents, of a search's best hits, or else of the collection."""
    from kg_search.clustering.formats import as_file

    found = collection.clusters(**dict(request))
    if format == "json":
        return found
    text, media_type = as_file(found, format)
    return Response(text, media_type=media_type)
