"""The parts, joined."""

from kgserver.collection.annotate import Annotate
from kgserver.collection.check import Check
from kgserver.collection.clusters import Clusters
from kgserver.collection.concepts import Concepts
from kgserver.collection.documents import Documents
from kgserver.collection.fit import Fit
from kgserver.collection.learn import Learn
from kgserver.collection.people import People
from kgserver.collection.search import Search
from kgserver.collection.sparql import Sparql
from kgserver.collection.suggest import Suggest
from kgserver.collection.upkeep import Upkeep


class Collection(
    Sparql, Learn, Fit, Suggest, People, Clusters, Check, Search, Annotate, Concepts, Documents, Upkeep
):
    """A folder of documents and ontologies, made if it is not there. Keywords are settings.

    While a server holds the folder, every call goes to that server.

    >>> with Collection("my-collection") as collection:
    ...     collection.add_ontology("uat.rdf.gz")
    ...     collection.add("papers.jsonl.gz")
    ...     hits = collection.search("compact objects").results
    """
