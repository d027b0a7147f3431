import pytest
from playwright.sync_api import expect

from kbbuilder.outputs.report import render_report
from kbbuilder.records import digest
from kbbuilder.records.passages import legible
from tests.outputs.samples import HOSTILE, STATUSES, entity, fact, stating, survey

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    facts = [fact(f"Unit {number}", "located_in", "United States") for number in range(70)]
    facts += [fact(text, "supplies", "Apex", title=text, evidence=(stating(text, "Apex", text),)) for text in HOSTILE]
    facts += [STATUSES[status].fact for status in ("former", "inferred")]
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(render_report(survey(facts, others=[entity("Tromsø Harbour", aliases=("the Quay",))])), "utf-8")
    return path.as_uri()


def test_back_and_reload_return_to_the_same_place_in_a_list(page, report):
    page.goto(report)
    page.get_by_role("link", name="located in 70").click()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".fact")).to_have_count(50)
    name = page.locator(".fact a.head").nth(40)
    name.click()
    expect(page.locator("h1")).to_contain_text("Unit")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator(".fact")).to_have_count(50)
        expect(name).to_be_in_viewport()
    page.goto(f"{report}#fact-{digest('gone')}")
    expect(page.locator("main")).to_contain_text("not in this report. It may have been rejected")


def test_search_works_by_alias_and_by_keyboard_on_a_phone(page, report):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(report)
    for typed, name in (("U.S.A.", "United States"), ("quay", "Tromsø Harbour")):
        page.keyboard.press("/")
        page.keyboard.type(typed)
        expect(page.get_by_role("option").first).to_be_in_viewport(ratio=1)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text(name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    expect(page.locator("main")).to_contain_text("It has no facts. It is mentioned, but")
    page.get_by_role("combobox").fill("Atlantis")
    expect(page.get_by_role("listbox")).to_contain_text("No entity in this report has that name. It holds")


def test_text_stays_text_and_inferred_facts_say_so(page, report):
    page.goto(f"{report}#relation-supplies")
    expect(page.locator(".fact")).to_have_count(len(HOSTILE))
    assert {*page.locator("mark.head").all_text_contents()} == {*map(legible, HOSTILE)}
    expect(page.locator("img, main script, .actions")).to_have_count(0)
    page.goto(f"{report}#entity-{digest('Cirrus')}")
    expect(page.locator(".tag")).to_have_text(["inferred"])
    expect(page.locator("mark")).to_have_text(["Cirrus", "Brisk", "Brisk", "Apex"])
    expect(page.locator(".graph .edge.inferred")).to_have_count(1)
    page.get_by_role("link", name="Quality").click()
    expect(page.locator("main")).to_contain_text("There are no labels")
