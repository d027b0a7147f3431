import pytest

from tests.articles import BODY, LONG_BODY, RENDERERS, TITLE, as_html, as_text


@pytest.mark.parametrize("body", [BODY, LONG_BODY], ids=["short", "long"])
@pytest.mark.parametrize(("suffix", "render"), RENDERERS.items())
def test_one_article_reads_the_same_in_every_format(write, load, suffix, render, body):
    (document,) = load(write(f"a.{suffix}", render(body)))
    assert (document.title, document.date) == (TITLE, None)
    assert document.text.split("\n\n") == [TITLE, *body]


@pytest.mark.parametrize(
    "head",
    [
        '<meta property="article:published_time" content="2024-02-01T23:00:00-05:00">',
        '<script type="application/ld+json">{"dateModified": "2025-01-01", "datePublished": "2024-02-01"}</script>',
    ],
)
def test_a_page_declares_its_date_and_url(write, load, head):
    path = write("a.html", as_html(BODY, head + '<link rel="canonical" href="https://fjord.example/tarn">'))
    (document,) = load(path)
    assert (document.date, document.url, document.id) == ("2024-02-01", "https://fjord.example/tarn", str(path))


@pytest.mark.parametrize("body", [BODY, LONG_BODY], ids=["short", "long"])
def test_a_page_with_no_landmarks_loses_its_menus(write, load, body):
    page = as_html(body).replace("article>", "div>").replace("<footer", "<div id='footer'").replace("/footer", "/div")
    assert load(write("a.html", page))[0].text == as_text(body)


def test_list_items_and_cells_are_paragraphs(write, load):
    documents = load(
        write("a.md", "- Ida\n- Ole\n\n| Tarn | Fjell |\n|---|---|\n"),
        write("a.html", "<ul><li>Ida<li>Ole</ul><table><tr><td>Tarn<td>Fjell</table>"),
    )
    assert [document.text for document in documents] == ["- Ida\n\n- Ole\n\nTarn\n\nFjell"] * 2


def test_markdown_leaves_only_its_prose(write, load):
    source = (
        '---\ntitle: "Tarn: a history"\ndate: 2024-02-01\nurl: https://fjord.example/tarn\n---\n'
        "![logo](a.png) *Ida*[^1] runs `Tarn` &amp; [[Fjell AS|Fjell]].\n\n```\nx = 1\n```\n\n<!-- draft -->\n\n> No.\n"
    )
    (document,) = load(write("a.md", source))
    assert document.text == "Ida runs Tarn & Fjell.\n\n> No."
    assert (document.title, document.date) == ("Tarn: a history", "2024-02-01")
    assert document.url == "https://fjord.example/tarn"
