"""One article, written in every format."""

import io
import textwrap

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

TITLE = "Tarn Valley Railway"
BODY = [
    "The Tarn Valley Railway was founded by Ida Brandt and her brother Ole Brandt in 1902, after the valley's mills "
    "had asked for a line to the coast. Its first train ran two years later. It is headquartered in Bergen.",
    "Later years",
    "Fjell Transport bought the railway in 1987. Zoë Lind, who had studied at the University of Oslo and had worked "
    "for the Harbour Board for eleven years, became its chief executive.",
    "It still runs.",
]
LONG_BODY = BODY + [f"In season {n}, the railway carried more timber than ever. {BODY[2]}" for n in range(30)]


def as_text(paragraphs):
    return "\n\n".join([TITLE, *paragraphs])


def as_markdown(paragraphs):
    blocks = [textwrap.fill(text) if text.endswith(".") else f"## {text}" for text in paragraphs]
    return "\n\n".join([f"# {TITLE}", *blocks]).replace("Bergen", "[**Bergen**](https://maps.example/b)")


def as_html(paragraphs, head=""):
    blocks = "".join(
        f"<p>{textwrap.fill(text)}</p>" if text.endswith(".") else f"<h2>{text}</h2>" for text in paragraphs
    )
    return (
        f"<html><head><title>{TITLE} | The Daily Fjord</title>{head}</head><body>"
        "<header><h1>The Daily Fjord</h1></header><div class='menu'><a href='/'>Home</a> <a href='/s'>Sport</a></div>"
        f"<article><h1>{TITLE}</h1>{blocks.replace('Bergen', '<a href=/b>Bergen</a>')}</article>"
        "<footer>Copyright 4 May 2021 The Daily Fjord, owned by Fjord Media.</footer></body></html>"
    )


def as_docx(paragraphs):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "The Daily Fjord"
    document.add_heading(TITLE, 0)
    for text in paragraphs:
        document.add_paragraph(text, None if text.endswith(".") else "Heading 2")
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def as_pdf(paragraphs):
    def furnish(canvas, _):
        canvas.drawString(72, 810, "The Daily Fjord")
        canvas.drawString(280, 30, f"Page {canvas.getPageNumber()}")

    styles = getSampleStyleSheet()
    story = [Paragraph(text, styles["BodyText" if text.endswith(".") else "Heading2"]) for text in paragraphs]
    template = SimpleDocTemplate(saved := io.BytesIO())
    template.build([Paragraph(TITLE, styles["Title"]), *story], onFirstPage=furnish, onLaterPages=furnish)
    return saved.getvalue()


RENDERERS = {"txt": as_text, "md": as_markdown, "html": as_html, "docx": as_docx, "pdf": as_pdf}
