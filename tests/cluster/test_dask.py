"""A real scheduler with two worker processes."""

import socket
import subprocess
import sys
from contextlib import ExitStack

import distributed
import pytest

import kgserver
from kg_indexing import intake, scheduler, workers
from kg_indexing.iris import CATALOG
from kg_ontologies.errors import UnavailableError
from support import SAMPLE, SAMPLE_RECORDS

RECORDS = [record | {"id": f"{id}-{copy}"} for copy in range(4) for id, record in SAMPLE_RECORDS.items()]


def start_scheduler():
    """With no workers yet."""
    return distributed.LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address=None)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(intake, "BATCH", 60)
    monkeypatch.setattr(workers, "TASK", 10)


@pytest.fixture
def cluster(tmp_path):
    with start_scheduler() as local, distributed.Client(local) as client, ExitStack() as running:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        local.processes = [running.enter_context(subprocess.Popen(command, cwd=tmp_path)) for _ in range(2)]
        for process in local.processes:
            running.callback(process.kill)
        client.wait_for_workers(2, timeout=120)
        yield local


def triples(collection):
    store = collection.corpus.store
    return {quad for graph in store.graphs() if graph != CATALOG for quad in store.quads(graph)}


def test_the_triples_are_those_of_a_local_run_though_a_worker_is_killed(cluster, collection, tmp_path):
    tasks, asked = cluster.scheduler.tasks, set()

    def records():
        for place, record in enumerate(RECORDS):
            asked.update(key.partition("-")[0] + key[-8:] for key in list(tasks))
            if place == 180:
                (holder, *_) = next(task for key, task in tasks.copy().items() if "Analyser" in key).who_has
                next(process for process in cluster.processes if process.pid == holder.pid).kill()
            yield record

    collection.add_ontology(SAMPLE / "text-mining.ttl")
    collection.add(RECORDS, wait=False)
    with kgserver.Collection(tmp_path / "spread", scheduler=cluster.scheduler_address) as spread:
        spread.add_ontology(SAMPLE / "text-mining.ttl")
        assert spread.add(records(), wait=False).added == len(RECORDS)
        assert triples(spread) == triples(collection)
        assert len(cluster.scheduler.workers) == 1
        assert sum(key.startswith("Analyser") for key in asked) == 1
        spread.corpus.reindex(lambda *_: None)
        assert triples(spread) == triples(collection)


def test_a_load_that_has_no_workers_stops_and_can_be_repeated(tmp_path, monkeypatch):
    monkeypatch.setattr(scheduler, "PATIENCE", 0)
    with (
        start_scheduler() as local,
        kgserver.Collection(tmp_path, scheduler=local.scheduler_address) as spread,
    ):
        spread.add(RECORDS[:5], wait=False)
        with pytest.raises(UnavailableError, match="no worker"):
            spread.add(RECORDS, wait=False)
    with kgserver.Collection(tmp_path) as collection:
        assert collection.add(RECORDS, wait=False).added == len(RECORDS) - 5
        assert collection.verify().ok


def test_a_scheduler_that_is_down(tmp_path, monkeypatch):
    monkeypatch.setattr(scheduler, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with kgserver.Collection(tmp_path, scheduler=address) as spread:
            with pytest.raises(UnavailableError, match=f"Dask cluster at {address}"):
                spread.add(RECORDS)
            assert spread.status().documents == 0
