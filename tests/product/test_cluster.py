"""`--ray`, on a real cluster. Ray is imported only in forked processes, to keep its threads out of the other tests."""

import json
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from kbbuilder.errors import ModelError
from kbbuilder.runtime.pool import ray_cluster, worker_pool
from kbbuilder.runtime.pool.workers import versions_of
from kbbuilder.usecases.building import ingest
from kbbuilder.usecases.building.parsing import parse_new
from tests.jobs import Job, story, teach, write_table


@pytest.fixture(autouse=True)
def ray_keeps_to_this_machine(monkeypatch):
    with tempfile.TemporaryDirectory() as short:  # It will hold sockets, whose paths are limited.
        monkeypatch.setenv("RAY_TMPDIR", short)
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        monkeypatch.setenv("RAY_AUTH_MODE", "disabled")
        monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # On any system, this means loopback only.
        yield


@pytest.fixture
def nodes(tmp_path):
    """Their cache is empty, so even the spaCy pipeline has to reach them from the driver."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("NEO4J", "KBBUILDER"))}
    environment |= {"XDG_CACHE_HOME": str(tmp_path / "nodes"), "RAY_enable_worker_prestart": "0"}
    for limit in ("raylet_start_wait_time_s", "worker_register_timeout_seconds"):  # For a busy machine.
        environment[f"RAY_{limit}"] = "600"
    command = [sys.executable, "-P", Path(__file__).parents[1] / "ray_cluster.py"]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as launcher:
        yield json.loads(launcher.stdout.readline()) | {"launcher": launcher.pid}


@pytest.mark.slow
def test_two_nodes_of_which_one_is_killed_give_the_local_graph(kb, nodes, snapshot, wipe, tmp_path, monkeypatch):
    rng = random.Random(0)
    news = write_table(tmp_path / "news.csv", [*((number, story(rng)) for number in range(15)), teach(kb, tmp_path)])
    kb.build(news)
    assert kb.facts(relation="supplies")[0].head == "Halden Marine Inc."
    local = snapshot()
    wipe()
    kb.import_file(tmp_path / "labels.jsonl")
    folder, worked, killed = kb.folder, tmp_path / "worked", tmp_path / "kill"
    sockets = [each for child in psutil.Process(nodes["launcher"]).children(True) for each in child.net_connections()]
    hosts = {end.ip.removeprefix("::ffff:") for each in sockets for end in (each.laddr, each.raddr) if end}
    assert hosts - {"::1"} == {"127.0.0.1"}

    def parse_until_the_second_node_dies(models, documents):
        from ray import get_runtime_context

        assert folder not in models.models_folder.parents
        assert models.folder in models.config.text.gazetteer.parents
        if get_runtime_context().get_node_id() == nodes["second"]:
            if worked.exists():
                killed.touch()
                for pid in [*nodes["pids"], os.getpid()]:
                    os.kill(pid, signal.SIGKILL)
            worked.touch()
            return parse_new(models, documents)
        results = parse_new(models, documents)
        while not killed.exists():
            time.sleep(0.05)
        return results

    monkeypatch.setattr(ingest, "parse_new", parse_until_the_second_node_dies)
    monkeypatch.setattr(worker_pool, "BATCH_DOCUMENTS", 3)
    job = Job("build", news, "--ray", nodes["address"])
    assert job.finish() == 0, job.log
    assert "trying its documents again" in job.log
    assert snapshot() == local


def test_a_node_with_other_versions_refuses_to_work(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(ray_cluster, "cache_folder", lambda: tmp_path)
    versions = frozenset((dict(versions_of(kb._models)) | {"spaCy": "3.8.99"}).items())
    actor = ray_cluster._Actor(kb.config.model_dump(mode="json"), {}, versions, {})
    with pytest.raises(ModelError, match=r"differ in: spaCy\."):
        actor.run(parse_new, [])


def test_a_wrong_address_is_one_message(kb, cli, tmp_path):
    news = write_table(tmp_path / "news.csv", [("a", "Hello.")])
    assert "HOST:PORT" in cli("build", news, "--ray", "local", status=2).stderr
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        job = Job("build", news, "--ray", f"127.0.0.1:{unused.getsockname()[1]}")
        assert job.finish() == 1
    assert "Error: cannot join the Ray cluster" in job.log
