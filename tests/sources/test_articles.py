import io
import textwrap

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.articles import BODY, LONG_BODY, RENDERERS, TITLE, as_html, as_text


def typed_pdf(*pages, leading=14, **options):
    """Lines in one font, one under another."""
    canvas = Canvas(saved := io.BytesIO(), **options)
    for lines in pages:
        if lines is None:
            from PIL import Image

            canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, 595, 842)
        for index, line in enumerate(lines or []):
            canvas.drawString(72, 800 - leading * index, line)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


@pytest.mark.parametrize("body", [BODY, LONG_BODY], ids=["short", "long"])
@pytest.mark.parametrize(("suffix", "render"), RENDERERS.items())
def test_one_article_reads_the_same_in_every_format(write, load, suffix, render, body):
    (document,) = load(write(f"a.{suffix}", render(body)))
    assert (document.title, document.date) == (TITLE, None)
    assert document.text.split("\n\n") == [TITLE, *body]


@pytest.mark.parametrize("leading", [12, 14, 24])
def test_a_pdf_in_one_font_keeps_its_paragraphs(write, load, leading):
    lines = [line for text in [TITLE, *BODY] for line in [*textwrap.wrap(text, 60), ""]]
    (document,) = load(write("a.pdf", typed_pdf(lines, leading=leading)))
    assert (document.title, document.text) == (TITLE, as_text(BODY))


def test_a_sentence_stays_whole_across_pages(write, load):
    def page(number, *lines):
        return [f"Annual report, part {number}", "", *lines, *[""] * 50, f"- {number} -"]

    first = page(1, "The line was opened by a well-known engi-", "neer in 1902. It was later sold to Fjell")
    (document,) = load(write("a.pdf", typed_pdf(first, [], page(3, "Transport of Bergen."))))
    assert document.text == (
        "The line was opened by a well-known engi-\nneer in 1902. It was later sold to Fjell Transport of Bergen."
    )
    assert [document.page_at(document.text.index(word)) for word in ["The", "Fjell", "Transport"]] == [1, 1, 3]


def test_like_lines_of_the_body_are_no_running_header(write, load):
    pages = [[f"Ida bought {count} mills."] for count in (2, 3, 4)]
    assert load(write("a.pdf", typed_pdf(*pages)))[0].text.count("mills") == 3


def test_scanned_and_locked_pdfs_are_named(write, load, refusal, caplog):
    assert "scanned" in refusal(write("a.pdf", typed_pdf(None, None))).reason
    assert "password" in refusal(write("b.pdf", typed_pdf(["Ida left."], encrypt="secret"))).reason
    assert load(write("c.pdf", typed_pdf(["Ida left."], None)))[0].text == "Ida left."
    assert "from page 2" in caplog.text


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
    document = docx.Document()
    document.add_paragraph("Ida", "List Bullet")
    document.add_paragraph("Ole", "List Bullet")
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "Tarn", "Fjell"
    document.save(saved := io.BytesIO())
    documents = load(
        write("a.docx", saved.getvalue()),
        write("a.md", "- Ida\n- Ole\n\n| Tarn | Fjell |\n|---|---|\n"),
        write("a.html", "<ul><li>Ida<li>Ole</ul><table><tr><td>Tarn<td>Fjell</table>"),
    )
    assert [document.text for document in documents] == ["Ida\n\nOle\n\nTarn\n\nFjell"] * 3


def test_markdown_leaves_only_its_prose(write, load):
    source = (
        '---\ntitle: "Tarn: a history"\ndate: 2024-02-01\nurl: https://fjord.example/tarn\n---\n'
        "![logo](a.png) *Ida*[^1] runs `Tarn` &amp; [[Fjell AS|Fjell]].\n\n```\nx = 1\n```\n\n<!-- draft -->\n\n> No.\n"
    )
    (document,) = load(write("a.md", source))
    assert document.text == "Ida runs Tarn & Fjell.\n\nNo."
    assert (document.title, document.date) == ("Tarn: a history", "2024-02-01")
    assert document.url == "https://fjord.example/tarn"


def test_docx_takes_tracked_changes_as_accepted(write, load):
    document = docx.Document()
    paragraph = document.add_paragraph("Tarn is run by ")
    for change, name in [("del", "Ida."), ("ins", "Ole.")]:
        paragraph._p.append(wrapper := docx.oxml.OxmlElement(f"w:{change}"))
        wrapper.append(paragraph.add_run(name)._r)
    document.save(saved := io.BytesIO())
    assert load(write("a.docx", saved.getvalue()))[0].text == "Tarn is run by Ole."


def test_a_footnote_cuts_no_sentence(write, load):
    canvas = Canvas(saved := io.BytesIO())
    canvas.drawString(72, 200, "The line was opened in 1902 and later sold to")
    canvas.setFontSize(8)
    canvas.drawString(72, 100, "1 See the board's minutes.")
    canvas.showPage()
    canvas.drawString(72, 760, "Fjell Transport of Bergen.")
    canvas.save()
    (document,) = load(write("a.pdf", saved.getvalue()))
    note, sentence = document.text.split("\n\n")
    assert (note[:5], sentence) == ("1 See", "The line was opened in 1902 and later sold to Fjell Transport of Bergen.")
    assert document.pages == (0, document.text.index("Fjell"))
