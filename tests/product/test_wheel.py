import email
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("kbbuilder", "cypher")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The packages' files, and a wheel built from only what .dockerignore lets into an image."""
    source = tmp_path_factory.mktemp("source")
    for name in (line[1:] for line in (ROOT / ".dockerignore").read_text("utf-8").splitlines() if line[:1] == "!"):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        else:
            shutil.copy(ROOT / name, source)
    paths = (path for package in PACKAGES for path in (source / package).rglob("*"))
    files = {path.relative_to(source).as_posix() for path in paths if path.is_file()}
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--quiet", source], check=True)
    [wheel] = (source / "dist").iterdir()
    with zipfile.ZipFile(wheel) as archive:
        yield files, archive


def test_the_wheel_holds_every_module_query_and_model_file(built):
    files, archive = built
    shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == {f"kbbuilder/{name}" if name.startswith("cypher/") else name for name in files}


def test_the_wheel_holds_the_licence_and_the_notices_for_its_weights(built):
    _, archive = built
    [info] = (each for each in zipfile.Path(archive).iterdir() if each.name.endswith(".dist-info"))
    metadata = email.message_from_bytes((info / "METADATA").read_bytes())
    assert metadata["License-Expression"] == "Apache-2.0 AND CC-BY-SA-4.0"
    for name in ("LICENSE", "NOTICE"):
        assert (info / "licenses" / name).read_bytes() == (ROOT / name).read_bytes()
