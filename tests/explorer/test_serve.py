"""The server behind the page: whom it answers, what a change labels, and what a page costs."""

import json
import signal
import socket
import subprocess
import sys
import time
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from kbbuilder.errors import ServerError
from kbbuilder.usecases.serving import follow_up, overview, pages, reader
from scripts.bench.queries import HUB, SECOND_HUB, entity
from tests.product.test_query_cost import crowd, database, profile  # noqa: F401

pytestmark = pytest.mark.slow

QUOTING = """
MATCH (d:Document) WHERE d.stamp IS NOT NULL WITH d ORDER BY d.kb_id LIMIT 1
MATCH ()-[a:ARC]->() WHERE a.mentions IS NULL
SET a += {kb_id: d.kb_id + a.kb_id, sentence: 'A b', head: [0, 1], tail: [2, 3], mentions: '0 1 2 3 ORG/ORG'}
"""
BIRTH = "Ingrid Solberg was born in Oslo."


def fetch(url, body=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    try:
        answer = build_opener(ProxyHandler({})).open(Request(url, data, {"Content-Type": "application/json"} | headers))
    except HTTPError as error:
        answer = error
    with answer:
        return answer.status, answer.read().decode(), answer.headers


class Client:
    def __init__(self, url):
        self.url = url

    def get(self, name, /, **options):
        return self._answer(fetch(f"{self.url}get/{name}?{urlencode(options)}"))

    def do(self, name, /, **fields):
        return self._answer(fetch(f"{self.url}do/{name}", fields))

    def whole(self, name, /, **options):
        """Every item of a list."""
        page = self.get(name, **options)
        return page["items"] + (self.whole(name, **options | {"after": page["next"]}) if page["next"] else [])

    def _answer(self, answer):
        assert answer[0] == 200, answer[1]
        return json.loads(answer[1])


@pytest.fixture
def client(kb, monkeypatch):
    monkeypatch.setattr(follow_up, "WAIT_SECONDS", 600)
    with kb.serve() as site:
        yield Client(site.url)


def test_only_its_own_page_with_the_token_is_answered(kb, client):
    url, parts = client.url, urlsplit(client.url)
    status, _, headers = fetch(url)
    assert (status, parts.hostname) == (200, "127.0.0.1")
    assert headers["Content-Security-Policy"].startswith("default-src 'none';")
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    for path in ("", "wrong/", "wrong/get/overview", "%C3%A9/"):
        assert fetch(f"http://{parts.netloc}/{path}")[0] == 403
    assert fetch(url, Host="example.org")[0] == 400
    for foreign in ({"Origin": "http://example.org"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert fetch(f"{url}get/overview", **foreign)[0] == fetch(f"{url}do/undo", {"change": ""}, **foreign)[0] == 403
    assert fetch(f"{url}do/undo", {"change": ""}, **{"Content-Type": "text/plain"})[0] == 415
    assert fetch(f"{url}do/undo?change=x")[0] == 405
    with pytest.raises(ServerError, match=f"cannot listen on port {parts.port}"):
        kb.serve(parts.port)

    for path in (
        "facts?relation=x&after=[1]",
        "documents?entity=x&after=-1",
        "document?id=x&at=-1",
        "entity",
        "fact?id=x&y=1",
    ):
        assert fetch(f"{url}get/{path}")[0] == 400, path
    for name, body in (
        ("rename", []),
        ("rename", {"entity": "\ud800", "name": "x"}),
        ("judge", {"fact": "x", "holds": True}),
    ):
        assert fetch(f"{url}do/{name}", body)[0] == 400, body
    assert client.get("fact", id="x") is client.get("entity", id="x") is client.get("document", id="x") is None
    assert client.get("entities", text='" OR *', limit=5) == client.get("overview")["relations"] == []


def test_the_command_prints_its_address_and_stops_cleanly(kb):
    command = [sys.executable, "-m", "kbbuilder", "serve", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert fetch(url)[0] == 200
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0, process.stderr.read()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(url).port))


def test_a_change_shows_at_once_and_leaves_a_builds_work_alone(kb, add, client, triples, snapshot, monkeypatch):
    add(a=BIRTH, b="Inga Berg was born in 1952.")
    add(extract=False, c="Priya Raman was born in Turin.", d="Henrik Aldana was born in Uppsala.")
    inga, ingrid = (kb.find_entity(name).kb_id for name in ("Inga Berg", "Ingrid Solberg"))
    merged = client.do("merge", entity=inga, into=ingrid)
    assert (merged["entity"], merged["working"]) == (ingrid, False)
    assert client.get("entity", id=inga)["entity"]["id"] == ingrid
    assert triples("born_on") == {("Ingrid Solberg", "born_on", "1952")}
    client.do("judge", fact=kb.facts(relation="born_in")[0].kb_id, holds=False)
    assert (triples("born_in"), client.get("state")["pending"]) == (set(), True)

    client.do("rename", entity=ingrid, name="First")
    client.do("undo", change=client.do("rename", entity=ingrid, name="Second")["undo"])
    assert kb.find_entity(ingrid).name == "First"
    kb.extract()
    assert len(triples("born_in")) == 2

    monkeypatch.setattr(follow_up, "WAIT_SECONDS", 0)
    assert client.do("undo", change=merged["undo"])["entity"] == inga
    while (state := client.get("state"))["working"]:
        time.sleep(0.2)
    assert not state["pending"]
    assert triples("born_on") == {("Inga Berg", "born_on", "1952")}
    followed = snapshot()
    kb.extract()
    assert snapshot() == followed
    assert fetch(f"{client.url}do/undo", {"change": merged["undo"]})[0] == 400


def test_long_documents_and_lists_come_in_pages_that_lose_nothing(kb, add, client, monkeypatch):
    monkeypatch.setattr(reader, "PART_CHARS", 50)
    monkeypatch.setattr(pages, "PAGE", 2)
    text = " ".join(
        f"In {year}, 𝒜 saw that Ingrid Solberg was born in Oslo. It rained.\n" for year in range(2001, 2006)
    )
    add(a=text, b=BIRTH, c=BIRTH)
    [long] = [each for each in client.whole("documents") if each["name"] == "a"]
    parts = [client.get("document", id=long["id"])]
    while "next" in parts[-1]["starts"]:
        parts.append(client.get("document", id=long["id"], at=parts[-1]["starts"]["next"]))
    cut = [(part, *each) for part in parts for block in part["blocks"] for each in block["parts"]]
    assert len(parts) > 3
    assert "".join(words for _, words, _ in cut).strip() == text.strip()
    named = [(words, text[slice(*part["mentions"][index]["span"])]) for part, words, index in cut if index is not None]
    assert named.count(("Oslo", "Oslo")) == 5

    [birth] = kb.facts(relation="born_in")
    quotations = client.whole("sentences", id=birth.kb_id)
    assert len(quotations) == birth.support > 2
    first = quotations[0]
    spans = {end: "{},{}".format(*first[end]) for end in ("head", "tail")}
    client.do("label", document=first["source"]["id"], relation="born_in", holds=False, **spans)
    assert kb.facts(relation="born_in")[0].support == birth.support - 1
    wrong = {"document": first["source"]["id"], "relation": "spouse", "holds": True, **spans}
    assert "not declared for" in fetch(f"{client.url}do/label", wrong)[1]


def test_pages_cost_the_same_on_a_hub_of_any_size(kb, crowd, cypher, client, monkeypatch):  # noqa: F811
    for name in ("COUNTED", "TIMELINE_FACTS", "SCANNED_ARCS", "SCANNED_CLAIMS"):
        monkeypatch.setattr(pages, name, 20)
    for name in ("SAMPLE", "COUNTED"):
        monkeypatch.setattr(overview, name, 20)
    hub = entity(HUB).kb_id
    [fact] = kb.facts(entity=entity(SECOND_HUB).kb_id, relation="owned_by", max_evidence=0)[:1]
    late = json.dumps([0.7, 1, "f10060"])
    asked = [
        ("overview", {}),
        ("entity", {"id": hub}),
        ("entity", {"id": hub, "believed": False}),
        ("facts", {"relation": "owned_by", "after": late}),
        ("facts", {"relation": "owned_by", "entity": hub, "side": "tail", "after": late}),
        *((name, {"id": hub}) for name in ("timeline", "remarks")),
        *((name, {"id": fact.kb_id}) for name in ("fact", "sentences")),
        ("documents", {"entity": hub}),
        *((name, {}) for name in ("documents", "conflicts", "state")),
    ]

    def hits():
        for name, options in asked:
            spent.clear()
            client.get(name, **options)
            yield sum(spent)

    def grow(first, last):
        crowd(first, last)
        cypher("MATCH (d:Document) WHERE d.version IS NULL SET d.version = '', d.chars = 7, d.revision = ''")
        cypher(QUOTING)

    grow(1, 110)
    assert [each["id"] for each in client.whole("facts", relation="owned_by")] == [
        each.kb_id for each in kb.facts(relation="owned_by")
    ]
    spent = profile(monkeypatch)
    before = list(hits())
    grow(111, 1100)
    assert min(before) > 0
    assert [(page, was, now) for page, was, now in zip(asked, before, hits(), strict=True) if now > 1.2 * was] == []
