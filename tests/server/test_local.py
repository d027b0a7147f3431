"""A start costs seconds, so each of the two long tests follows one server through much of its life."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import neo4j
import psutil
import pytest

from kbbuilder.config import ServerSettings
from kbbuilder.errors import ServerError
from kbbuilder.runtime.head_start import head_start
from kbbuilder.server import LocalServer
from kbbuilder.server.browser import browser_files
from kbbuilder.server.supervisor import IDLE_SECONDS, Home

# Takes a lease, forks a worker that outlives it, and never releases.
COMMAND = """
import os, sys
from pathlib import Path
from kbbuilder.config import ServerSettings
from kbbuilder.server import LocalServer
LocalServer(Path(sys.argv[1]), ServerSettings()).acquire()
if sys.argv[2] == "fork" and os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
print("leased", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def make_server():
    made = []

    def make(folder, **settings):
        made.append(LocalServer(folder, ServerSettings(**settings)))
        return made[-1]

    yield make
    for server in made:
        with suppress(ServerError):
            server.stop()


@contextmanager
def command(folder, mode="plain"):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", COMMAND, folder, mode], **pipes, start_new_session=True) as process:
        yield process


def servers(folder):
    flag = f"--home-dir={folder.resolve()}"
    return [process for process in psutil.process_iter(["cmdline"]) if flag in (process.info["cmdline"] or [])]


def until(condition):
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def query(address, cypher, password=None):
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.username, password or address.password)) as driver:
        return [record.values() for record in driver.execute_query(cypher).records]


def assert_private(server, address, process):
    folder = server.password_file.parent
    listening = {c.laddr for c in process.net_connections() if c.status == psutil.CONN_LISTEN}
    assert {f"{ip}:{port}" for ip, port in listening} == {url.split("//")[1] for url in (address.uri, address.http)}
    assert {ip for ip, _ in listening} == {"127.0.0.1"}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    assert address.password not in repr((address, process.cmdline(), process.environ(), process.parent().cmdline()))
    holders = [file for file in folder.rglob("*") if file.is_file() and address.password.encode() in file.read_bytes()]
    assert holders == [server.password_file]
    with pytest.raises(neo4j.exceptions.AuthError):
        query(address, "RETURN 1", password="neo4j")
    reporting = "SHOW SETTINGS YIELD name, value WHERE name =~ '.*(telemetry|usage_report).*' RETURN collect(value)"
    assert query(address, reporting) == [[["false"] * 3]]
    apoc = "YIELD name WHERE name STARTS WITH 'apoc' AND NOT name STARTS WITH 'apoc.meta.' RETURN name ORDER BY name"
    assert query(address, f"SHOW PROCEDURES {apoc}") == [["apoc.schema.nodes"], ["apoc.schema.properties.distinct"]]
    assert query(address, f"SHOW FUNCTIONS {apoc}") == [["apoc.any.property"], ["apoc.version"]]
    with build_opener(ProxyHandler({})).open(f"{address.http}/browser/") as page:
        assert b"Neo4j Browser" in page.read()
        assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    [[on_login]] = query(address, "SHOW SETTINGS YIELD name, value WHERE name ENDS WITH 'connect_cmd' RETURN value")
    guide = f"{address.http}/browser/kbbuilder/guide.html"
    assert f"guide {guide};" in on_login and 'caption: "{name}"' in on_login
    with build_opener(ProxyHandler({})).open(guide) as page:
        assert page.read() == browser_files()["guide.html"]


@pytest.mark.slow
def test_commands_share_one_private_server_which_ends_with_the_last(tmp_path, make_server, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    monkeypatch.setenv("LC_ALL", "C")
    folder = tmp_path / "Zoë's 知识 100% ${base}" / "neo4j"
    first, second = make_server(folder), make_server(folder)

    first.acquire()
    until(lambda: any(folder.glob("data/databases/system/neostore*")))
    first.release()  # Cuts the first start short, with a store half made.
    assert not servers(folder)

    with command(folder, "fork") as other:
        with ThreadPoolExecutor() as threads:
            address, same = threads.map(LocalServer.wait, [first, second])
        assert other.stdout.readline() == b"leased\n"
        assert address == same == make_server(folder).address()
        [process] = servers(folder)
        assert_private(first, address, process)

        first.release()
        with pytest.raises(ServerError, match="in use by 2 other commands"):
            first.stop()
        second.release()
        assert query(address, "RETURN 1") == [[1]]

        other.kill()  # Its forked worker lives on until the pipe closes.
        until(lambda: not servers(folder))
    assert "Stopped." in (folder / "logs" / "console.log").read_text()
    assert first.exists
    assert first.address() is None


@pytest.mark.slow
def test_a_kept_server_survives_a_crash_a_move_and_losing_its_port(tmp_path, make_server):
    server = make_server(tmp_path / "before")
    before = server.start()
    with command(tmp_path / "before") as other:
        assert other.communicate(timeout=180) == (b"leased\n", b"")
    server.acquire()
    server.release()
    query(before, "CREATE (:Note {text: 'kept'})")
    [process] = servers(tmp_path / "before")
    supervisor = process.parent()
    process.kill()
    until(lambda: not supervisor.is_running() or supervisor.status() == psutil.STATUS_ZOMBIE)
    assert server.address() is None

    folder = (tmp_path / "before").rename(tmp_path / "after")
    moved = make_server(folder)
    moved.acquire()
    until(lambda: servers(folder))
    ports = json.loads((folder / "ports.json").read_text())
    assert before.uri == f"bolt://127.0.0.1:{ports['bolt']}"
    with socket.create_server(("127.0.0.1", ports["bolt"])):
        after = moved.start()
    assert after.uri != before.uri
    assert after.http == before.http
    assert query(after, "MATCH (note:Note) RETURN note.text") == [["kept"]]

    moved.release()
    assert servers(folder)
    assert moved.stop()
    assert not servers(folder)
    assert not moved.stop()


@pytest.mark.slow
def test_after_a_command_at_a_terminal_the_server_stays_until_it_has_been_idle(tmp_path, make_server):
    server, home = make_server(tmp_path / "neo4j"), Home(tmp_path / "neo4j")

    def status(*, at_terminal):
        reader, writer = os.openpty() if at_terminal else os.pipe()
        with os.fdopen(reader, "rb", buffering=0) as notes:
            line = [sys.executable, "-m", "kbbuilder", "status", "--kb", tmp_path]
            subprocess.run(line, stdout=subprocess.DEVNULL, stderr=writer, check=True)
            os.write(writer, b"end\n")
            said = notes.read(4096)
        os.close(writer)
        return said

    assert b"stays up for ten idle minutes" in status(at_terminal=True)
    [process] = servers(home.folder)
    if sys.platform == "linux":
        assert any(part.path.endswith(".jsa") for part in process.memory_maps()), "Java refused the class archive"
    assert "unsigned-eclipse-collections" in " ".join(process.cmdline())
    os.utime(home.lingering, (earlier := int(time.time()) - 60, earlier))
    assert b"Neo4j" not in status(at_terminal=False)
    assert home.lingering.stat().st_mtime == earlier
    server.acquire()
    assert not server.linger()
    server.release()
    assert home.lingering.stat().st_mtime > earlier
    assert servers(home.folder) == [process]

    os.utime(home.lingering, (earlier - IDLE_SECONDS,) * 2)
    until(lambda: not servers(home.folder))
    until(home.stopped.exists)


@pytest.mark.slow
def test_an_idle_server_gives_way_to_new_settings_a_dump_and_a_stop(tmp_path, make_server):
    def idle(server):
        server.acquire()
        [process] = until(lambda: servers(tmp_path))
        Home(tmp_path).lingering.touch()
        server.release()
        assert process.is_running()
        return process

    idle(make_server(tmp_path))
    larger = make_server(tmp_path, heap="2100m")
    assert "-Xmx2100m" in idle(larger).cmdline()
    with larger.offline():
        assert not servers(tmp_path)
    idle(larger)
    assert larger.stop()
    assert not servers(tmp_path)


def test_a_head_start_loads_no_slow_module_and_makes_no_server(tmp_path):
    script = (
        "import sys, pathlib, kbbuilder.cli; from kbbuilder.runtime.head_start import head_start\n"
        "with head_start(pathlib.Path(sys.argv[1])): assert not {'neo4j', 'numpy', 'scipy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_a_head_start_launches_the_folders_own_server_for_as_long_as_it_lasts(tmp_path, make_server, monkeypatch):
    folder = tmp_path / "neo4j"
    (server := make_server(folder)).acquire()
    server.release()
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    with head_start(tmp_path):
        assert not Home(folder).is_wanted()
    monkeypatch.delenv("NEO4J_URI")
    with head_start(tmp_path):
        until(lambda: servers(folder))
    assert not servers(folder)


def test_asking_about_a_server_makes_nothing(tmp_path, make_server):
    server = make_server(tmp_path / "kb" / "neo4j")
    server.release()
    assert (server.exists, server.address(), server.stop()) == (False, None, False)
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["forgets to release", "ctrl-c"])
def test_no_server_outlives_its_command(tmp_path, ending):
    with command(tmp_path) as process:
        assert process.stdout.readline() == b"leased\n"
        until(lambda: servers(tmp_path))
        if ending == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=180)
    until(lambda: not servers(tmp_path))


@pytest.mark.slow
def test_the_server_does_not_hold_the_pipes_of_the_command_that_launched_it(tmp_path, make_server):
    with command(tmp_path) as process:
        assert process.stdout.readline() == b"leased\n"
        make_server(tmp_path).acquire()
        assert process.communicate(timeout=60) == (b"", b"")
    assert until(lambda: servers(tmp_path))


@pytest.mark.slow
def test_no_server_outlives_its_supervisor(tmp_path, make_server):
    make_server(tmp_path).acquire()
    [process] = until(lambda: servers(tmp_path))
    process.parent().kill()
    until(lambda: not servers(tmp_path))


@pytest.mark.slow
def test_no_server_outlives_its_folder(tmp_path, make_server):
    make_server(tmp_path / "neo4j").acquire()
    until(lambda: servers(tmp_path / "neo4j"))
    shutil.rmtree(tmp_path / "neo4j", ignore_errors=True)
    until(lambda: not servers(tmp_path / "neo4j"))


@pytest.mark.slow
@pytest.mark.parametrize("memory", [{"heap": "1m"}, {"page_cache": "900000g"}])
def test_a_failed_start_names_its_cause(tmp_path, make_server, memory):
    server = make_server(tmp_path, **memory)
    with pytest.raises(ServerError, match=r"did not start: .*(Too small|exceeds physical).*server\.heap") as raised:
        server.start()
    assert server.password_file.read_text().strip() not in str(raised.value)
    assert not servers(tmp_path)


def test_a_lost_password_is_not_replaced(tmp_path, make_server):
    (tmp_path / "data" / "databases").mkdir(parents=True)
    with pytest.raises(ServerError, match="password is missing"):
        make_server(tmp_path).acquire()


def test_a_file_in_place_of_the_folder_is_a_clear_error(tmp_path, make_server):
    (tmp_path / "kb").touch()
    with pytest.raises(ServerError, match="cannot use the local Neo4j"):
        make_server(tmp_path / "kb" / "neo4j").acquire()
