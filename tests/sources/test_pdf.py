import io
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.articles import BODY, TITLE, as_text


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


def test_scanned_and_locked_pdfs_are_named(write, refusal):
    assert "scanned" in refusal(write("a.pdf", typed_pdf(None, None))).reason
    assert "password" in refusal(write("b.pdf", typed_pdf(["Ida left."], encrypt="secret"))).reason
    assert "page 2" in refusal(write("c.pdf", typed_pdf(["Ida left."], None))).reason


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
