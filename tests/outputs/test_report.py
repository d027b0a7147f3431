import base64
import hashlib
import json
from collections import Counter

import lxml.html
import pytest
from msgspec.structs import replace

from kbbuilder.outputs.report import render_report
from kbbuilder.outputs.report.overview import MAX_EDGES, MAX_NODES, overview
from kbbuilder.outputs.report.plots import Cut, plots
from kbbuilder.records import digest
from kbbuilder.records.passages import legible
from kbbuilder.records.report import Conflict, Quality
from kbbuilder.records.runs import Run
from kbbuilder.records.teaching import COMBINED, Evaluation, Level, Score
from tests.outputs.samples import HOSTILE, STATUSES, fact, stating, survey


def page(facts, **fields):
    return lxml.html.fromstring(render_report(survey(facts, **fields)))


def evaluation(relation, gold, levels):
    scores = [Score(COMBINED, name, 0, 0, 0, gold, 0, 0) for name in (relation, None)]
    return Evaluation(tuple(scores), 30, 0.7, levels=tuple(Level(relation, *level) for level in levels))


def data_of(made):
    return json.loads(made.get_element_by_id("data").text)


def test_quality_gives_no_figure_from_too_few_labels():
    def said(quality):
        return " ".join(page([], quality=quality).get_element_by_id("saved-quality").text_content().split())

    assert "There are no labels" in said(Quality("no labels"))
    one_rejection = replace(evaluation("owned_by", 0, [(0.9, 0, 1)]), sentences=1)
    for few in (one_rejection, evaluation("owned_by", 0, [(0.9, 0, 30)])):
        assert "too few labels" in said(Quality("unseen", few))
        assert "%" not in said(Quality("unseen", few))
    assert "80% of what is believed" in said(Quality("unseen", evaluation("owned_by", 10, [(0.9, 8, 2)])))


def test_users_text_stays_text_and_only_the_reports_own_code_may_run():
    urls = ["javascript:alert(1)", " JavaScript:alert(1)//https://", "data:text/html,x", 'https://example.org/"><b>']
    facts = [
        fact(
            text, text, "Apex", title=text, head_type=text, evidence=(stating(text, "Apex", text, title=text, url=url),)
        )
        for text, url in zip(HOSTILE, urls * 2, strict=False)
    ]
    worst = HOSTILE[5]
    made = page(
        facts,
        name=worst,
        runs=[Run("r", worst, "2024-01-01T10:00:00", 1, "done", "host", refused=1, refusals=(worst,))],
        conflicts=[Conflict(digest(worst), worst, 2, (facts[5].kb_id,))],
        quality=Quality("file", evaluation(worst, 5, [(0.9, 4, 1)]), worst),
    )
    quotations = [each for card in data_of(made)["facts"] for each in card["quotations"]]
    assert {text for each in quotations for text, role in each["pieces"] if role == "head"} == {*map(legible, HOSTILE)}
    assert {each["source"].get("url") for each in quotations} == {None, urls[3]}
    assert made.xpath("//img | //@src | //@style | //@*[starts-with(name(), 'on')] | //comment()") == []
    assert all(link.startswith("#") for link in made.xpath("//@href"))
    _, script = made.xpath("//script")
    [policy] = made.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    assert "connect-src 'none'" in policy
    for kind, element in (("script", script), ("style", made.find(".//style"))):
        assert (
            f"{kind}-src 'sha256-{base64.b64encode(hashlib.sha256(element.text.encode()).digest()).decode()}'" in policy
        )


def test_the_facts_can_be_read_without_a_script():
    made = page([STATUSES[status].fact for status in ("former", "inferred")])
    text = " ".join(made.find(".//noscript").text_content().split())
    assert "Brisk owned_by Dune 0.90, former Brisk belongs to Dune." in text
    assert "Cirrus owned_by Apex 0.90, inferred Cirrus belongs to Brisk. Brisk belongs to Apex." in text


def test_the_overview_is_small_and_shared_between_the_hubs():
    facts = [fact(f"unit {hub} {n}", "owned_by", f"hub {hub}") for hub in range(4) for n in range(400 // (hub + 1))]
    whole, few = survey(facts), survey(facts[:10])
    chosen = overview(facts, whole.main, whole.degrees)
    assert len(chosen) <= MAX_EDGES
    assert len({end for each in chosen for end in (each.head, each.tail)}) <= MAX_NODES
    assert min(Counter(each.tail for each in chosen)[f"hub {hub}"] for hub in range(4)) >= 8
    assert set(overview(few.facts, few.main, few.degrees)) == set(facts[:10])


def test_the_plots_count_labels_that_nothing_found():
    [plot] = plots(evaluation("owned_by", 10, [(0.3, 1, 3), (0.7, 2, 2), (0.9, 3, 0), (1.0, 1, 0)]), 0.7)
    assert plot.curve == [Cut(1.0, 0.1, 1.0), Cut(0.9, 0.4, 1.0), Cut(0.7, 0.6, 0.75), Cut(0.3, 0.7, 7 / 12)]
    assert plot.believed == plot.curve[2]
    assert [(each.confidence, each.share, each.answers) for each in plot.bins] == [
        (0.3, 0.25, 4),
        (0.7, 0.5, 4),
        (pytest.approx(0.925), 1.0, 4),
    ]
    assert (plot.bins[1].low, plot.bins[1].high) == pytest.approx((0.15, 0.85), abs=0.001)
