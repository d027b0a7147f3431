"""What a script or a scheduler sees: output, exit status and messages."""

import json
import signal
import socket
import subprocess
import sys
import time
from urllib.parse import parse_qs, urlsplit

from kbbuilder.graph import migrations
from kbbuilder.graph.keys import key_prefix
from kbbuilder.graph.migrations import FORMAT

BIRTH = "Ingrid Solberg was born in Oslo."


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from kbbuilder.cli import main; main(['--help'], standalone_mode=False); "
        "sys.exit(' '.join({'spacy', 'torch', 'sklearn', 'neo4j'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "build" in result.stdout


def test_predict_needs_no_database_and_reports_unresolved_pronouns(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("NEO4J_URI")
    records = [{"id": "a", "text": BIRTH}, {"id": "b", "text": "He was born in Turin."}]
    result = cli(
        "--kb",
        tmp_path / "none",
        "predict",
        "-",
        "--format",
        "jsonl",
        "--json",
        input="\n".join(map(json.dumps, records)),
    )
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(each["document"], each["relation"], each["head"]["entity"]) for each in found] == [
        ("a", "born_in", "Ingrid Solberg"),
        ("b", "born_in", None),
    ]
    assert found[0]["tail"].items() >= {"text": "Oslo", "start": 27, "end": 31, "entity": "Oslo"}.items()
    assert not (tmp_path / "none").exists()


def test_refused_inputs_are_named_and_the_rest_is_loaded(cli, tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    (folder / "good.txt").write_text(BIRTH)
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    (folder / "german.txt").write_text(
        "Die Werft wurde vor vielen Jahren von zwei Freunden gegründet und baut seitdem elektrische Fähren. "
        "Sie beschäftigt heute mehr als tausend Menschen, die überwiegend in der Nähe des Hafens wohnen.",
        "utf-8",
    )
    result = cli("build", folder, status=3)
    assert "broken.pdf" in result.stderr
    assert "german.txt" in result.stderr
    status = json.loads(cli("--json", "status").stdout)
    assert status.items() >= {"documents": 1, "entities": 2, "arcs": 1, "facts": 1, "pending": 0}.items()


def test_mistakes_name_their_cause(cli, tmp_path):
    assert "nothing.txt" in cli("build", tmp_path / "nothing.txt", status=1).stderr
    assert "born_in" in cli("facts", "--relation", "born", status=2).stderr
    assert "patterns" in cli("extract", "--extractor", "pattern", status=2).stderr
    assert "--min-confidence" in cli("facts", "--min-confidence", "70", status=2).stderr
    assert "no entity is called 'Nobody'" in cli("explain", "Nobody", status=1).stderr
    assert "NEO4J_URI is set" in cli("db", "start", status=2).stderr


def test_asking_a_knowledge_base_that_does_not_exist_makes_none(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("NEO4J_URI")
    assert "no knowledge base" in cli("facts", "--kb", tmp_path / "typo", status=1).stderr
    assert not (tmp_path / "typo").exists()


def test_a_wrong_password_and_a_silent_server_are_one_message_each(cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-secret")
    message = cli("status", status=1).stderr
    assert "NEO4J_PASSWORD" in message
    assert "not-the-secret" not in message
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{unused.getsockname()[1]}")
        assert cli("status", status=1).stderr.startswith("Error: cannot reach Neo4j")


def test_a_database_from_a_newer_version_is_refused_untouched(cli, add, cypher, snapshot):
    add(a=BIRTH)
    cypher("MATCH (root:KbRoot) SET root.format = $format", format=FORMAT + 1)
    try:
        before = snapshot()
        assert "newer kbbuilder" in cli("remove", "a", status=1).stderr
        assert snapshot() == before
    finally:
        cypher("MATCH (root:KbRoot) SET root.format = $format", format=FORMAT)


def test_keys_that_were_strings_become_the_numbers_of_a_fresh_build(cli, add, cypher, snapshot, monkeypatch):
    add(a=BIRTH, b="Halden Marine bought Voltara in 2015.", c="Voltara is based in Oslo.")
    fresh = snapshot()
    for arc in cypher("MATCH (h)-[a:ARC]->(t) RETURN a.kb_id AS id, h.kb_id AS head, t.kb_id AS tail")[1:]:
        ends = {"head_key": [arc["head"]], "tail_key": [arc["tail"]], "pair_key": [arc["head"], arc["tail"]]}
        old = {name: key_prefix(*own) + arc["id"][-12:] for name, own in ends.items()}
        cypher("MATCH ()-[a:ARC {kb_id: $id}]->() SET a += $old", id=arc["id"], old=old)
    cypher("MATCH (root:KbRoot) SET root.format = 4")
    monkeypatch.setattr(migrations, "_ARCS_AT_ONCE", 2)
    cli("status")
    assert snapshot() == fresh


def test_a_migration_that_was_cut_short_runs_again(cli, cypher):
    cli("status")
    cypher("MATCH (root:KbRoot) DELETE root")
    cli("status")
    assert cypher("MATCH (root:KbRoot) RETURN root.format AS format") == [{"format": FORMAT}]


def test_terminal_escapes_in_a_document_are_not_printed(cli, add):
    add(**{"a\x1b]0;x\x07\x9b": BIRTH})
    for arguments in (["facts"], ["facts", "--json"], ["explain", "Oslo"]):
        assert not {"\x1b", "\x07", "\x9b"} & set(cli(*arguments).stdout)
    assert json.loads(cli("facts", "--json").stdout)["evidence"][0]["document"] == "a\x1b]0;x\x07\x9b"


def test_browse_links_to_a_query_that_finds_the_facts(cli, add, cypher, server):
    add(a=BIRTH)
    url = json.loads(cli("browse", "--json").stdout)["url"]
    assert server.password not in url
    [row] = cypher(parse_qs(urlsplit(url).query)["arg"][0])
    assert (row["head"]["name"], row["fact"][1], row["tail"]["name"]) == ("Ingrid Solberg", "BORN_IN", "Oslo")


def test_a_worker_labels_what_arrives_and_stops_on_sigterm(kb, add):
    command = [sys.executable, "-m", "kbbuilder", "worker", "--interval", "0.2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as worker:
        try:
            add(extract=False, a=BIRTH)
            deadline = time.monotonic() + 180
            while kb.status().pending and worker.poll() is None and time.monotonic() < deadline:
                time.sleep(0.3)
        finally:
            worker.send_signal(signal.SIGTERM)
        assert worker.communicate()[0] == "Labelled 1 document\n"
    assert (worker.returncode, kb.status().facts) == (0, 1)
