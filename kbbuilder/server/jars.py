"""Neo4j's jars, which are GPL-3, and APOC's. They are fetched on first use and never shipped.

jars.tsv and apoc.tsv, which scripts/resolve_jars.py writes, have each one's path in a Maven repository and its SHA-256.
"""

import hashlib
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path, PurePosixPath

from kbbuilder.atomic import atomic_write
from kbbuilder.errors import ServerError
from kbbuilder.server.cache import cache_folder, fetching, is_url, verify

log = logging.getLogger(__name__)


def neo4j_jars(mirror: str | None) -> list[Path]:
    """The server's classpath, in one folder."""
    return _fetched("jars.tsv", "Neo4j", "Neo4j Community and its Browser (140 MB)", mirror)


def apoc_jars(mirror: str | None) -> list[Path]:
    """The plugin through which other tools read the schema. kbbuilder does not use it, so it goes on without."""
    try:
        return _fetched("apoc.tsv", "APOC", "APOC (1 MB)", mirror)
    except ServerError as error:
        log.warning("Neo4j starts without the schema procedures that LangChain and others need: %s.", error)
        return []


def _fetched(list_name: str, name: str, description: str, mirror: str | None) -> list[Path]:
    """A fetch that was cut short goes on from the jars that it had finished."""
    listing = files(__package__).joinpath(list_name).read_text("utf-8")
    folder = cache_folder() / f"{name.lower()}-{hashlib.sha256(listing.encode()).hexdigest()[:12]}"
    checksums = {PurePosixPath(path): sha256 for path, sha256 in map(str.split, listing.splitlines())}
    jars = [folder / path.name for path in checksums]
    if not all(jar.exists() for jar in jars):
        log.info("Fetching %s, once", description)
        with fetching(folder, name, "maven_mirror") as scratch, ThreadPoolExecutor(8) as threads:
            folder.mkdir(exist_ok=True)
            missing = [path for path in checksums if not (folder / path.name).exists()]
            installed = threads.map(
                lambda path: _install(_download(path, mirror, scratch), checksums[path], folder), missing
            )
            for count, _ in enumerate(installed, len(jars) - len(missing) + 1):
                if count % 50 == 0:
                    log.info("Fetched %d of %s's %d files", count, name, len(jars))
    return jars


def _download(path: PurePosixPath, mirror: str | None, scratch: Path) -> Path:
    if mirror and not is_url(mirror):
        return shutil.copyfile(Path(mirror, path).expanduser(), scratch / path.name)

    from jgo.maven import MavenContext

    *group, name, version, _ = path.parts
    classifier = path.stem.removeprefix(f"{name}-{version}").removeprefix("-")
    maven = MavenContext(
        repo_cache=scratch, remote_repos={"mirror": mirror.rstrip("/")} if mirror else None, timeout=30
    )
    return Path(maven.project(".".join(group), name).at_version(version).artifact(classifier=classifier).resolve())


def _install(jar: Path, sha256: str, folder: Path) -> None:
    verify(jar, sha256)
    with atomic_write(folder / jar.name) as file:
        file.write(jar.read_bytes())
