import base64
import hashlib
import json
from collections import Counter

import lxml.html
import pytest

from kbbuilder.outputs.report import render_report
from kbbuilder.outputs.report.overview import MAX_EDGES, MAX_NODES, overview
from kbbuilder.outputs.report.plots import Cut, plots
from kbbuilder.records import digest
from kbbuilder.records.passages import legible
from kbbuilder.records.report import Conflict, Quality, Survey
from kbbuilder.records.results import Status
from kbbuilder.records.runs import Run
from kbbuilder.records.teaching import COMBINED, Evaluation, Level, Score
from tests.outputs.samples import HOSTILE, STATUSES, fact, stating


def survey(facts, name="kb", **fields):
    degrees = Counter(end for each in facts for end in (each.head_id, each.tail_id))
    status = Status(1, len(degrees), 1, len(facts), 0, Counter(each.relation for each in facts), {}, {})
    return Survey(name, status, 0.7, facts, [kb_id for kb_id, _ in degrees.most_common()], degrees, **fields)


def page(facts, **fields):
    return lxml.html.fromstring(render_report(survey(facts, **fields)))


def evaluation(relation, gold, levels):
    scores = [Score(COMBINED, name, 0, 0, 0, gold, 0, 0) for name in (relation, None)]
    return Evaluation(tuple(scores), 9, 0.7, levels=tuple(Level(relation, *level) for level in levels))


def test_an_empty_knowledge_base_says_what_to_do():
    text = page([]).text_content()
    assert "There are no facts yet" in text
    assert "There are no labels" in text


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
    assert {mark.text for mark in made.xpath("//mark[@class='head']")} == {
        legible(text).replace("\r\n", "\n") for text in HOSTILE
    }
    assert made.xpath("//img | //@src | //@style | //@*[starts-with(name(), 'on')] | //comment()") == []
    assert {link for link in made.xpath("//@href") if not link.startswith("#")} == {urls[3]}
    data, script = made.xpath("//script")
    assert json.loads(data.text)["entities"][digest(worst)]["name"] == worst
    [policy] = made.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    for kind, element in (("script", script), ("style", made.find(".//style"))):
        assert (
            f"{kind}-src 'sha256-{base64.b64encode(hashlib.sha256(element.text.encode()).digest()).decode()}'" in policy
        )


def test_cards_say_what_is_former_or_inferred_and_show_a_paths_sentences():
    made = page([STATUSES[status].fact for status in ("current", "former", "inferred")])
    cards = {status: made.get_element_by_id(f"card-{each.fact.kb_id}", None) for status, each in STATUSES.items()}
    assert cards["current"].find_class("tag") == []
    assert [tag.text for status in ("former", "inferred") for tag in cards[status].find_class("tag")] == [
        "former",
        "inferred",
    ]
    assert [mark.text for mark in cards["inferred"].iter("mark")] == ["Cirrus", "Brisk", "Brisk", "Apex"]


def test_the_overview_is_small_and_shared_between_the_hubs():
    facts = [fact(f"unit {hub} {n}", "owned_by", f"hub {hub}") for hub in range(4) for n in range(400 // (hub + 1))]
    chosen = overview(survey(facts))
    assert len(chosen) <= MAX_EDGES
    assert len({end for each in chosen for end in (each.head, each.tail)}) <= MAX_NODES
    assert min(Counter(each.tail for each in chosen)[f"hub {hub}"] for hub in range(4)) >= 8
    assert set(overview(survey(facts[:10]))) == set(facts[:10])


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
