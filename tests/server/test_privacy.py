"""Nothing phones home. Whatever might try runs in a network namespace that has no route out."""

import os
import sys
from pathlib import Path

import pytest

from kbbuilder.server.cache import cache_folder
from kbbuilder.server.jars import apoc_jars, neo4j_jars
from tests.server.namespace import isolated

SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION")
STRAY = {("Ip", "OutNoRoutes"), ("Udp", "OutDatagrams"), ("Tcp", "AttemptFails")}
"""The kernel's counts of packets for another host, of name look-ups, and of connections to where nothing listens."""


def run_alone(command, home, **settings):
    """With an empty home and temporary folder. Returns the counts of stray packets that are not zero."""
    (home / "tmp").mkdir(parents=True, exist_ok=True)
    environment = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home / "tmp", "OMP_NUM_THREADS": "1", **settings}
    shell = ["sh", "-c", '"$@" >&2 && cat /proc/net/snmp; true', "sh"]
    done = isolated([*shell, *command], env=environment, cwd=home)
    rows = [line.replace(":", "").split() for line in done.stdout.splitlines()]
    assert rows, done.stderr
    counts = {
        (names[0], name): value
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    return {key: counts[key] for key in STRAY if counts[key] != "0"}


def left_in(home):
    return sorted(path.relative_to(home).as_posix() for path in home.rglob("*"))


def test_an_attempt_to_reach_another_host_would_be_seen(tmp_path):
    code = "import socket; socket.socket().connect_ex(('192.0.2.1', 80))"
    assert ("Ip", "OutNoRoutes") in run_alone([sys.executable, "-c", code], tmp_path)


def test_telemetry_is_off_whichever_module_comes_first(tmp_path):
    code = f"import kbbuilder.errors, onnxruntime, os; assert all(os.environ[name] == '1' for name in {SWITCHES})"
    assert run_alone([sys.executable, "-c", code], tmp_path, ORT_DISABLE_TELEMETRY="0") == {}
    assert left_in(tmp_path) == ["tmp"]


@pytest.mark.slow
def test_a_warm_build_writes_only_in_its_own_folders_and_contacts_only_its_server(tmp_path, pipeline):
    neo4j_jars(None)
    apoc_jars(None)
    home, examples = tmp_path / "home", Path(__file__).parents[2] / "examples"
    (home / ".cache").mkdir(parents=True)
    (home / ".cache" / "kbbuilder").symlink_to(cache_folder())
    page = tmp_path / "page.html"
    page.write_text('<img src="http://192.0.2.1/a.png"><p>Priya Raman was born in Chennai.</p>')
    command = [sys.executable, "-m", "kbbuilder", "--kb", tmp_path / "kb", "build", "--workers", "2", examples, page]
    assert run_alone(command, home) == {}
    assert left_in(home) == [".cache", ".cache/kbbuilder", "tmp"]
