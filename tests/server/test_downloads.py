"""Fetching, against small mirrors that the tests serve."""

import asyncio
import hashlib
import io
import subprocess
import sys
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kbbuilder.config import ServerSettings, load_config
from kbbuilder.errors import ConfigError, ServerError
from kbbuilder.server import jars, pipelines, spacy_pipeline

JARS = {"org/example/core/1.0/core-1.0.jar": b"core" * 99, "org/example/native/2.0/native-2.0-osx-x86_64.jar": b"osx"}
PACKAGE = "noarch/spacy-model-tiny_pipeline-3.8.0-pyhd8ed1ab_0.conda"


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.requested.append(self.path)

    def copyfile(self, source, output):
        content = source.read()
        output.write(content[: len(content) // 2] if self.server.hangs_up else content)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path, monkeypatch, cache):
    """A mirror with two jars and a pipeline, which are also all that kbbuilder expects."""
    folder = tmp_path / "mirror"
    for path, content in (JARS | {PACKAGE: conda_package()}).items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_bytes(content)
    (folder / "jars.tsv").write_text("".join(f"{path}\t{sha256(folder / path)}\n" for path in JARS))
    monkeypatch.setattr(jars, "files", lambda package: folder)
    monkeypatch.setitem(pipelines.MEGABYTES_AND_SHA256, "tiny_pipeline", (1, sha256(folder / PACKAGE)))
    return folder


@pytest.fixture
def site(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.url, server.requested, server.hangs_up = f"http://127.0.0.1:{server.server_port}/", [], False
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def sha256(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


def conda_package():
    archive, package = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.addfile(tarfile.TarInfo("site-packages/tiny_pipeline/tiny_pipeline-3.8.0/config.cfg"))
    # A Zstandard frame of one uncompressed block.
    frame = b"\x28\xb5\x2f\xfd\x00\x58" + (archive.tell() << 3 | 1).to_bytes(3, "little") + archive.getvalue()
    with zipfile.ZipFile(package, "w") as outer:
        outer.writestr("pkg-tiny.tar.zst", frame)
    return package.getvalue()


def fetch_jars(mirror):
    assert [jar.read_bytes() for jar in jars.neo4j_jars(mirror)] == list(JARS.values())


def fetch_pipeline(mirror):
    assert Path(spacy_pipeline("tiny_pipeline", ServerSettings(conda_mirror=mirror)), "config.cfg").is_file()


each_download = pytest.mark.parametrize("fetch", [fetch_jars, fetch_pipeline])


@each_download
def test_several_at_once_fetch_each_file_once(site, fetch):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(fetch, [site.url] * 4))
    fetch(site.url)
    assert len(site.requested) == len(set(site.requested)) > 0


@each_download
def test_a_folder_serves_as_a_mirror_and_keeps_its_files(folder, fetch):
    before = sorted(folder.rglob("*"))
    fetch(str(folder))
    assert sorted(folder.rglob("*")) == before


@each_download
def test_a_download_cut_short_is_one_message_and_the_next_try_works(site, cache, fetch):
    site.hangs_up = True
    with pytest.raises(ServerError, match=r"^could not fetch .* run again.*_mirror"):
        fetch(site.url)
    assert {file.suffix for file in cache.rglob("*") if file.is_file()} <= {".lock"}
    site.hangs_up = False
    fetch(site.url)


@each_download
def test_a_mirrors_password_is_in_no_error_or_log(site, folder, fetch, caplog):
    for path in [*JARS, PACKAGE]:
        (folder / path).unlink()
    with pytest.raises(ServerError) as raised:
        fetch(site.url.replace("//", "//me:sesame@"))
    assert "sesame" not in str(raised.value) + caplog.text


@each_download
def test_an_altered_file_is_refused_every_time(site, folder, fetch):
    for path in [*JARS, PACKAGE]:
        (folder / path).write_bytes(b"<html>Sign in to this network</html>")
    for mirror in (site.url, str(folder)):
        with pytest.raises(ServerError, match="wrong SHA-256"):
            fetch(mirror)


@each_download
def test_a_cache_that_cannot_be_written_is_a_clear_error(folder, cache, fetch):
    cache.touch()
    with pytest.raises(ServerError, match=r"could not fetch .* into .*cache"):
        fetch(str(folder))


def test_apoc_is_checked_too_and_the_server_can_do_without(folder, caplog):
    (folder / "apoc.tsv").write_text(f"{next(iter(JARS))}\t{'0' * 64}\n")
    assert jars.apoc_jars(str(folder)) == []
    assert "wrong SHA-256" in caplog.text
    (folder / "apoc.tsv").write_bytes((folder / "jars.tsv").read_bytes())
    assert [jar.read_bytes() for jar in jars.apoc_jars(str(folder))] == list(JARS.values())


def test_only_a_missing_jar_is_fetched_again(site):
    jars.neo4j_jars(site.url)[0].unlink()
    site.requested.clear()
    fetch_jars(site.url)
    assert [path for path in site.requested if path.endswith(".jar")] == ["/org/example/core/1.0/core-1.0.jar"]


def test_a_pipeline_is_fetched_inside_a_running_event_loop(site):
    async def notebook_cell():
        fetch_pipeline(site.url)

    asyncio.run(notebook_cell())


def test_an_installed_package_or_a_folder_is_used_as_it_is(tmp_path, monkeypatch, cache):
    (tmp_path / "config.cfg").touch()
    assert spacy_pipeline(str(tmp_path), ServerSettings()) == str(tmp_path)
    (tmp_path / "en_core_web_sm-3.8.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    assert spacy_pipeline("en_core_web_sm", ServerSettings()) == "en_core_web_sm"
    assert not cache.exists()


@pytest.mark.parametrize("name", ["en_core_web_xs", "no/such/folder", ""])
def test_an_unknown_pipeline_lists_the_choices(name):
    with pytest.raises(ConfigError, match=r"text\.pipeline.*en_core_web_sm, en_core_web_md"):
        spacy_pipeline(name, ServerSettings())


def test_importing_loads_neither_spacy_nor_the_download_clients():
    code = "import sys, kbbuilder.server; print({'spacy', 'rattler', 'jgo'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_relative_mirror_is_found_from_the_knowledge_base(tmp_path, folder):
    (tmp_path / "kbbuilder.toml").write_text('[server]\nmaven_mirror = "mirror"\n')
    fetch_jars(load_config(tmp_path).server.maven_mirror)
