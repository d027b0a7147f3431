"""Dates, amounts and shares, from the sentence to every output."""

import csv
import json

import pytest

from kbbuilder.errors import UsageError
from kbbuilder.records.qualifiers import Amount
from kbbuilder.server.browser import INPUT, browser_query


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_owners_through_time(kb, add, cli, cypher, tmp_path):
    first = "Halden Marine Inc. bought Voltara Batteries Ltd. for $240 million in 2015."
    add(date="2023-06-01", later="Corvane Logistics Corp. bought Voltara Batteries Ltd. in March 2022.")
    add(date="2024-02-01", first=first, stake="Nordlys Steel Ltd. owns a 29% stake in Voltara Batteries Ltd.")
    add(founded="Voltara Batteries Ltd. was founded in 1998.")
    halden, corvane = kb.timeline("Voltara Batteries", relation="owned_by")
    assert (halden.valid_from, halden.valid_to, halden.amount) == ("2015", None, Amount(240_000_000, "USD"))
    assert (halden.former, halden.periods[0].ended_by, halden.conflict) == (True, "2022-03", False)
    assert (corvane.valid_from, corvane.former, corvane.conflict) == ("2022-03", False, False)
    assert (halden.evidence[0].valid_from, halden.evidence[0].amount) == ("2015", halden.amount)
    assert [fact.share for fact in kb.facts(relation="has_stake_in")] == [0.29]
    assert cypher(
        "MATCH ()-[f:OWNED_BY {former: true}]->() RETURN [f.valid_from, f.amount, f.currency, f.periods] AS own"
    ) == [{"own": ["2015", 240_000_000, "USD", ["2015/"]]}]

    assert [line["date"] for line in lines(cli("timeline", "Voltara Batteries", "--json"))] == [
        "1998",
        "2015",
        "2022-03",
        None,
    ]
    expected = {
        "1990": "",
        "2014": "1998",
        "2018-05": "1998 Halden",
        "2022": "1998 Corvane Halden",
        "2022-04": "1998 Corvane",
    }
    for day, tails in expected.items():
        found = kb.facts(as_of=day)
        assert sorted(fact.tail.split()[0] for fact in found if not fact.undated) == tails.split()
        assert [fact.relation for fact in found if fact.undated] == ["has_stake_in"]
        rows = cypher(INPUT.sub(r"$\2 AS \2", browser_query("facts_as_of")), name="Voltara", day=day)
        assert [(row["fact"].split("\n")[2], row["undated"]) for row in rows] == [(f.tail, f.undated) for f in found]
    shown = cli("facts", "--as-of", "2018").stdout
    assert "from 2015; ended by 2022-03, USD 240,000,000" in shown and "29%, undated" in shown
    assert "not a date" in cli("facts", "--as-of", "2018-13", status=2).stderr
    explained = cli("explain", halden.kb_id).stdout
    assert "gives: from 2015, USD 240,000,000" in explained and "Corvane" in explained
    assert kb.facts(status="former") == [halden]
    with pytest.raises(UsageError, match="the statuses are"):
        kb.facts(status="past")

    [predicted] = (each for each in lines(cli("predict", "-", "--json", input=first)) if each["relation"] == "owned_by")
    assert (predicted["valid_from"], predicted["amount"]) == ("2015", {"value": 240_000_000, "currency": "USD"})
    kb.export(tmp_path / "facts.csv", relation="owned_by")
    with (tmp_path / "facts.csv").open(encoding="utf-8-sig") as file:
        assert ("2015", "240000000", "USD") in {
            (r["valid_from"], r["amount"], r["currency"]) for r in csv.DictReader(file)
        }
    kb.report(tmp_path / "report.html")
    assert "USD 240,000,000" in (tmp_path / "report.html").read_text()

    kb.remove("later")
    assert [(fact.former, fact.periods[0].ended_by) for fact in kb.facts(relation="owned_by")] == [(False, None)]


def test_posts_have_one_holder_and_end_at_death(kb, add, tmp_path):
    def holders(relation, **filters):
        found = kb.facts(relation=relation, **filters)
        return {(f.head if relation == "leads" else f.tail).split()[0]: f.status + "!" * f.conflict for f in found}

    add(date="2019-05-01", a="Priya Raman is the CEO of Halden Marine Inc.", b="Omar Haddad is the president of Kenya.")
    add(
        date="2023-01-10", c="Daniel Okafor is the CEO of Halden Marine Inc.", d="Ida Brandt is the president of Kenya."
    )
    add(date="2023-01-10", e="Tomas Lindqvist is the prime minister of Kenya.")
    assert holders("has_ceo") == {"Priya": "former", "Daniel": "current"}
    assert holders("has_ceo", as_of="2019-05-01") == {"Priya": "former"}
    assert holders("leads") == {"Omar": "former", "Ida": "current", "Tomas": "current"}
    add(date="2023-01-10", f="Henrik Aldana is the president of Kenya.", g="Daniel Okafor died in 2024.")
    assert holders("has_ceo") == {"Priya": "former", "Daniel": "former"}
    assert holders("leads", conflicts=True) == {"Ida": "current!", "Henrik": "current!"}
    assert [rival.head for rival in kb.explain("Ida Brandt", "leads")[0].rivals] == ["Henrik Aldana"]
    kb.report(tmp_path / "report.html")
    assert '"allConflicts": 1' in (tmp_path / "report.html").read_text()
    kb.remove("g")
    assert holders("has_ceo")["Daniel"] == "current"


def test_what_can_be_shared_and_what_users_declare(kb, add, configure):
    configure(
        '[relations.audits]\npatterns = ["{head} audits {tail}"]\nsingle_head = true\n'
        '[relations.named]\npatterns = ["{head} audits {tail}"]\nsingle_head = true\npermanent = true'
    )
    add(
        date="2010",
        joint="Kestrel Cells Ltd. is owned by Ida Brandt and Omar Haddad.",
        parent="Voltara Batteries Ltd. is a subsidiary of Halden Marine Inc.",
        old="Brindle Partners LLP audits Halden Marine Inc.",
    )
    add(
        date="2020",
        grandparent="Voltara Batteries Ltd. is a subsidiary of Corvane Logistics Corp.",
        new="Tessel Partners LLP audits Halden Marine Inc.",
    )
    former = {(fact.head.split()[0], fact.relation) for fact in kb.facts(status="former")}
    assert former == {("Voltara", "owned_by"), ("Brindle", "audits")}
    add(chain="Halden Marine Inc. is a subsidiary of Corvane Logistics Corp.")
    assert [(fact.former, fact.conflict) for fact in kb.facts(relation="owned_by")] == [(False, False)] * 5
