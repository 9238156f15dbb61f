"""An ontology learnt from the stored documents."""

from typing import Literal

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, ConfigDict

from kg_indexing.learning import Association, Unit
from kgserver.collection.learn import Learnt
from kgserver.http.access import writer
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["learn"])


class LearnRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = "learnt"
    load: bool | None = None
    unit: Unit = "terms"
    association: Association = "pmi"
    max_concepts: int = 5000
    seed: int = 0


@router.post("/learn", dependencies=[Depends(writer)], response_model=Learnt)
def learn(
    collection: Served, request: LearnRequest, format: Literal["json", "skos"] = "json"
) -> Learnt | Response:
    """Learn a thesaurus from the documents. It is loaded if no ontology is; otherwise terms are proposed."""
    from kg_indexing.learning.skos import thesaurus_turtle

    learnt = collection.learn(**dict(request))
    return Response(thesaurus_turtle(learnt), media_type="text/turtle") if format == "skos" else learnt
