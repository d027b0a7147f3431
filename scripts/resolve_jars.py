"""Rewrites the lists in kbbuilder/server of the jars of Neo4j, its Browser and APOC, with their SHA-256.

Needs Maven, so that users do not. To move to another release, change `NEO4J` or `APOC` and run this.
"""

import hashlib
import subprocess
import tempfile
from pathlib import Path

NEO4J = [("org.neo4j", "neo4j", "5.26.30"), ("org.neo4j.client", "neo4j-browser", "5.24.0")]
APOC = [("org.neo4j.procedure", name, "5.26.19") for name in ("apoc-core", "apoc-common")]
ALONE = "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
"""The schema procedures need none of APOC's dependencies."""
SERVER = Path(__file__).parents[1] / "kbbuilder" / "server"
GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"


def pom(roots: list[tuple[str, str, str]], exclusions: str) -> str:
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"
        f"{exclusions}</dependency>"
        for group, name, version in roots
    )
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>kbbuilder</groupId><artifactId>server</artifactId>"
        f"<version>0</version><dependencies>{dependencies}</dependencies></project>"
    )


def write_list(target: Path, project: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        repository = folder / "repository"
        (folder / "pom.xml").write_text(project)
        options = {
            "maven.repo.local": repository,
            "includeScope": "runtime",
            "mdep.outputFile": "classpath",
            "mdep.pathSeparator": "|",
        }
        defined = [f"-D{key}={value}" for key, value in options.items()]
        subprocess.run(["mvn", "--batch-mode", "--quiet", *defined, GOAL], cwd=folder, check=True)
        jars = [Path(entry) for entry in (folder / "classpath").read_text().split("|")]
        rows = [
            f"{jar.relative_to(repository).as_posix()}\t{hashlib.sha256(jar.read_bytes()).hexdigest()}\n"
            for jar in jars
        ]
    target.write_text("".join(rows))
    print(f"{len(rows)} jars written to {target}")


if __name__ == "__main__":
    write_list(SERVER / "jars.tsv", pom(NEO4J, ""))
    write_list(SERVER / "apoc.tsv", pom(APOC, ALONE))
