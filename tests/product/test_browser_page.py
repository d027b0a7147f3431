"""The guide and the style, in the Neo4j Browser of a knowledge base's own server."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from kbbuilder import KnowledgeBase
from kbbuilder.records import Document

OFFLINE = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
SENTENCE = f"Priya Raman lives in Oslo, where it is {'cold and dark and wet and ' * 6}quiet."
WIDTH, HEIGHT = 1366, 768
PATIENCE = 120_000
OWN_RULE = "node.Größe { caption: '$ {name}\\\\'; }\n"


@pytest.fixture
def page(tmp_path):
    """Just logged in. The folder has a style of its own: kbbuilder's, and a rule with signs that neo4j.conf reads."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with KnowledgeBase(tmp_path) as kb, sync_playwright() as playwright:
        kb.save_browser_files(tmp_path / "saved")
        (tmp_path / "browser.grass").write_text(OWN_RULE + (tmp_path / "saved" / "style.grass").read_text(), "utf-8")
        try:
            link = kb.browse()
            kb.ingest_documents([Document.of_record("test", "/".join(["folder"] * 20), SENTENCE)])
            kb.extract()
            browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE.split())
            page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
            page.set_default_timeout(PATIENCE)
            page.goto(link.url)
            page.get_by_test_id("password").fill(Path(link.password_file).read_text().strip())
            page.get_by_test_id("connect").click()
            yield page
            browser.close()
        finally:
            kb.stop_server()


@pytest.mark.slow
def test_the_guide_is_in_view_and_runs_what_its_boxes_hold(page):
    newest = page.get_by_test_id("frame").first
    expect(newest).to_contain_text("A circle is an entity", timeout=PATIENCE)
    expect(page.get_by_test_id("frame").filter(has_text="node.Größe {")).to_contain_text("node.Entity {")
    expect(page.locator("#kb-facts_about input")).to_be_in_viewport(timeout=PATIENCE)

    page.locator("#kb-timeline summary").click()
    box, run = page.locator("#kb-timeline input"), page.locator("#kb-timeline pre i")
    expect(box).to_have_value("")
    box.fill('"Priya Raman"')
    expect(run).to_be_hidden()
    box.press("ArrowLeft")
    expect(box).to_be_focused()
    run.click()
    source = newest.locator("td pre")
    expect(source).to_contain_text(SENTENCE, timeout=PATIENCE)
    place = source.bounding_box()
    assert place["x"] + place["width"] <= WIDTH

    page.locator("#kb-best_facts pre i").click()
    expect(newest.locator("g.relationship text")).to_contain_text("LIVES", timeout=PATIENCE)
    colours = [circle.get_attribute("fill") for circle in newest.locator("g.node circle.b-outline").all()]
    assert sorted(colours) == ["#CDEBC5", "#FAD7B5"]
