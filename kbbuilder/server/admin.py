"""Neo4j's own dump and load, which need its server stopped. Only the graph goes in: users are in another database."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import IO

from kbbuilder.errors import ServerError
from kbbuilder.server import java
from kbbuilder.server.supervisor import Home

DUMP_FILE = "neo4j.dump"


def dump(jars: list[Path], home: Home, out: IO[bytes]) -> None:
    _run(jars, home.folder, ["dump", "neo4j", "--to-stdout"], out)


def load(jars: list[Path], folder: Path, home: Home) -> None:
    """Makes a new home's store from the `DUMP_FILE` in `folder`."""
    for each in (home.databases, home.transactions):
        each.mkdir(parents=True)
    with tempfile.TemporaryFile() as ignored:
        _run(jars, home.folder, ["load", "neo4j", f"--from-path={folder}"], ignored)
    home.loaded.touch()


def _run(jars: list[Path], home: Path, arguments: list[str], out: IO[bytes]) -> None:
    with (
        tempfile.TemporaryDirectory() as no_settings,
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [*java.admin_command(jars), "database", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=home,
            env=java.environment() | {"NEO4J_HOME": str(home), "NEO4J_CONF": no_settings},
            umask=0o077,
        ) as tool,
    ):
        assert tool.stdout
        try:
            shutil.copyfileobj(tool.stdout, out)
            status = tool.wait()
        finally:
            tool.kill()
        errors.seek(0)
        lines = errors.read().decode("utf-8", "replace").splitlines()
    if status:
        cause = next((line for line in lines if "ailed" in line), lines[-1] if lines else f"status {status}")
        raise ServerError(f"Neo4j could not {arguments[0]} the graph: {cause}")
