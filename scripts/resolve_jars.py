"""Rewrites kbbuilder/server/jars.tsv: every jar of the Neo4j server and its Browser, with its SHA-256.

Needs Maven, so that users do not. To move to another release, change `ROOTS` and run this.
"""

import hashlib
import subprocess
import tempfile
from pathlib import Path

ROOTS = [("org.neo4j", "neo4j", "5.26.30"), ("org.neo4j.client", "neo4j-browser", "5.24.0")]
LIST = Path(__file__).parents[1] / "kbbuilder" / "server" / "jars.tsv"
GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"


def pom() -> str:
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
        for group, name, version in ROOTS
    )
    return (
        "<project><modelVersion>4.0.0</modelVersion><groupId>kbbuilder</groupId><artifactId>server</artifactId>"
        f"<version>0</version><dependencies>{dependencies}</dependencies></project>"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        repository = folder / "repository"
        (folder / "pom.xml").write_text(pom())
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
    LIST.write_text("".join(rows))
    print(f"{len(rows)} jars written to {LIST}")


if __name__ == "__main__":
    main()
