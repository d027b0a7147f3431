import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

TEXTS = {
    "a": "Ingrid Solberg was born in Oslo. Priya Raman flew to Berlin with a <img src=x> 𝒜 bag. "
    "Ingrid Solberg was born in 1952.",
    "b": "Halden Marine Inc. bought Voltara Batteries Ltd. in 2015. Ingrid Solberg was born in the city of Oslo.",
    "c": "Nordic Cells Ltd. is headquartered in Gothenburg.",
}
BIRTH = ("Ingrid Solberg", "born_in", "Oslo")


@pytest.fixture
def site(kb, add, page):
    add(**TEXTS)
    with kb.serve() as site:
        page.goto(site.url)
        expect(page.locator("h1")).to_have_text("Overview")
        yield site


def find(page, typed, name):
    page.locator("#search input").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)


def done(page, words):
    expect(page.locator("#toast")).to_contain_text(words)
    expect(page.locator(".changing")).to_have_count(0)


def test_reading_and_correcting_facts(kb, site, page, triples, snapshot):
    before = snapshot()
    find(page, "solb", "Ingrid Solberg")
    birth = page.locator(".fact", has_text="Oslo")
    birth.get_by_role("button", name="all 2 sentences").click()
    expect(birth.locator("blockquote")).to_have_count(2)
    expect(page.locator(".graph .node")).to_have_count(3)

    birth.focus()
    page.keyboard.press("n")
    done(page, "Rejected: Ingrid Solberg born in Oslo")
    expect(birth).to_have_count(0)
    assert BIRTH not in triples()
    page.keyboard.press("u")
    done(page, "Undone")
    birth.get_by_role("button", name="Confirm").click()
    expect(birth.locator(".tag.confirmed")).to_be_visible()
    page.get_by_role("link", name="Timeline").click()
    expect(page.locator(".dated > time")).to_have_text(["1952"])

    page.locator("cite a").first.click()
    expect(page.locator(".prose")).to_have_text(TEXTS["a"])
    expect(page.locator(".target")).to_contain_text("1952")
    page.get_by_role("button", name="Priya Raman", exact=True).focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("radio", name="Priya Raman lives in Berlin").check()
    page.keyboard.press("Enter")
    expect(page.locator(".beside")).to_contain_text("Priya Raman lives in Berlin")
    assert ("Priya Raman", "lives_in", "Berlin") in triples()

    page.get_by_role("link", name="Changes").click()
    undo = page.locator("main").get_by_role("button", name="Undo")
    for left in (2, 1):
        expect(undo).to_have_count(left)
        expect(page.locator(".changing")).to_have_count(0)
        undo.first.click()
    expect(undo).to_have_count(0)
    assert without_root(snapshot()) == without_root(before)

    find(page, "Who owns Voltara Batteries?", "Who owns Voltara Batteries?")
    expect(page.locator(".fact").first).to_contain_text("Halden Marine")
    page.locator(".passage cite a").first.click()
    expect(page.locator(".prose")).to_contain_text("bought Voltara")


def without_root(graph):
    return {key: value for key, value in graph.items() if "KbRoot" not in key}


def test_deciding_about_entities_and_reviewing_on_a_phone(kb, site, page, triples):
    page.set_viewport_size({"width": 390, "height": 700})
    find(page, "Nordic", kb.find_entity("Nordic Cells").name)
    page.get_by_role("button", name="Merge").click()
    page.keyboard.type("volt")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Keep Voltara")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Voltara")
    expect(page.locator(".fact")).to_contain_text(["Gothenburg", "Halden Marine"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.get_by_role("button", name="Split").click()
    page.get_by_role("checkbox", name="c read").check()
    page.get_by_label("Name of the new entity").fill("<b>Cells</b>")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("<b>Cells</b>")
    assert ("<b>Cells</b>", "headquartered_in", "Gothenburg") in triples()

    page.get_by_role("button", name="Change type").click()
    page.locator("dialog select").select_option("PERSON")
    page.get_by_role("button", name="Change", exact=True).click()
    expect(page.locator("main")).to_contain_text("It has no facts")
    page.get_by_role("button", name="Rename").click()
    page.keyboard.type(" ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("An entity's name cannot be empty")
    page.keyboard.press("Escape")

    page.goto(f"{site.url}#review-born_in")
    for key, answered in (("n", "1 answer "), ("u", "0 answers")):
        expect(page.locator(".question")).to_be_visible()
        page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text(answered)
    assert kb.status().pending == 0
