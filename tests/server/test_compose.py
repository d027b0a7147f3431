"""Runs the shell loop of the Compose file's `ingest` service, with a `kbbuilder` that only prints its arguments."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"


@pytest.mark.parametrize(
    ("value", "deletes", "warns"),
    [
        *((value, True, False) for value in ("1", "true", "True", "YES", "on")),
        *((value, False, False) for value in ("", "0", "false", "FALSE", "no", "off")),
        *((value, False, True) for value in ("never", "2", " ", "*", "true false")),
    ],
)
def test_only_a_clear_yes_mirrors_deletions(tmp_path, value, deletes, warns):
    for name, script in (("kbbuilder", 'echo "$@"'), ("sleep", "exit 1")):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    entrypoint = yaml.safe_load(COMPOSE.read_text())["services"]["ingest"]["entrypoint"]
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "SYNC": value, "INTERVAL": "1h"}
    command = [word.replace("$$", "$") for word in entrypoint]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.stdout == ("ingest --sync /documents\n" if deletes else "ingest /documents\n")
    assert ("KBBUILDER_SYNC" in done.stderr) == warns
