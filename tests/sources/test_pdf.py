import io
import textwrap
import zlib

import pytest
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from kbbuilder.sources.pdf import pdf_article
from tests.articles import BODY, TITLE, as_text


def typed_pdf(*pages, leading=14, **options):
    """Lines in one font, one under another."""
    canvas = Canvas(saved := io.BytesIO(), **options)
    for lines in pages:
        if lines is None:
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


def drawn(*pages, **options):
    """Each page is a function of the canvas, or a list of (x, y, text) with perhaps a size after the text."""
    canvas = Canvas(saved := io.BytesIO(), **options)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            for x, y, text, *size in page:
                canvas.setFontSize(*size or [12])
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def typeset(*story):
    flowables = [Paragraph(each, ParagraphStyle("")) if isinstance(each, str) else each for each in story]
    SimpleDocTemplate(saved := io.BytesIO()).build(flowables)
    return saved.getvalue()


def text_of(data):
    article = pdf_article(data)
    assert article.unread == ()
    return article.text


def column(x, lines, top=700):
    return [(x, top - 14 * index, line) for index, line in enumerate(lines) if line]


def row_by_row(*columns):
    return sorted((line for lines in columns for line in lines), key=lambda line: (-line[1], line[0]))


OWNED = "Tarn is owned by Brindle Capital Fjell Transport."
STRUCK = [72 + stringWidth(OWNED[: OWNED.index(word)], "Helvetica", 12) for word in ("Brindle", " Fjell")]


def strike_by_line(canvas):
    canvas.line(STRUCK[0], 703.5, STRUCK[1], 703.5)


def strike_twice(canvas):
    canvas.lines([(STRUCK[0], y, STRUCK[1], y) for y in (702.5, 704.5)])


def strike_by_box(canvas):
    canvas.rect(STRUCK[0], 703, STRUCK[1] - STRUCK[0], 0.6, stroke=0, fill=1)


def strike_in_a_form(canvas):
    canvas.beginForm("line")
    canvas.line(0, 3.5, STRUCK[1] - STRUCK[0], 3.5)
    canvas.endForm()
    canvas.translate(STRUCK[0], 700)
    canvas.doForm("line")


def strike_by_annotation(canvas):
    (left, right), bottom, top = STRUCK, 697, 711
    corners, box = PDFArray([left, top, right, top, left, bottom, right, bottom]), PDFArray([0, 0, 595, 842])
    canvas._addAnnotation(PDFDictionary({"Subtype": PDFName("StrikeOut"), "QuadPoints": corners, "Rect": box}))


def marked_up(mark, angle=0):
    def page(canvas):
        canvas.translate(800 if angle else 0, 0)
        canvas.rotate(angle)
        canvas.drawString(72, 700, OWNED)
        mark(canvas)

    return text_of(drawn(page))


@pytest.mark.parametrize("mark", [strike_by_line, strike_twice, strike_by_box, strike_in_a_form, strike_by_annotation])
def test_struck_text_is_left_out(mark):
    assert marked_up(mark) == "Tarn is owned by Fjell Transport."


def test_struck_text_is_left_out_of_a_turned_page():
    assert marked_up(strike_by_line, 90) == "Tarn is owned by Fjell Transport."


@pytest.mark.parametrize(
    "mark",
    [
        lambda canvas: canvas.line(STRUCK[0], 698.5, STRUCK[1], 698.5),
        lambda canvas: canvas.rect(STRUCK[0], 697, 80, 14, fill=1),
        lambda canvas: canvas.line(-200, 703.5, 800, 703.5),
    ],
    ids=["underline", "highlight", "grid"],
)
def test_other_lines_strike_nothing(mark):
    assert marked_up(mark) == OWNED


def test_a_struck_line_or_part_of_a_word_leaves_the_sentence_whole():
    struck = "Brindle Capital of Leeds and its many heirs, " * 6
    assert text_of(typeset(f"Tarn was not sold to <strike>{struck}</strike> Fjell.")) == "Tarn was not sold to Fjell."
    assert text_of(typeset("Tarn was sold to <strike>Brindle</strike>Fjell.")) == "Tarn was sold to Fjell."


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Mara Tolland<super>3</super> works here.", "Mara Tolland works here."),
        ("Tarn<super>a</super>, sold in 2019<super>1,2</super>.", "Tarn, sold in 2019."),
        ("Ida left.<super>12</super> Ole came.<super>*</super>", "Ida left. Ole came."),
        ("<super>1</super>Ida left.", "Ida left."),
        ("Its 400 m<super>2</super> opened on the 1<super>st</super>.", "Its 400 m² opened on the 1st."),
        ("It emits CO<sub>2</sub> daily.", "It emits CO2 daily."),
    ],
)
def test_raised_text_is_kept_unless_it_is_a_footnote_mark(written, expected):
    assert text_of(typeset(written)) == expected


def test_a_line_that_was_scanned_askew_loses_no_number():
    words = ["Ida", "left", "from", "the", "old", "pier", "at", "gate", "12"]
    page = [(72 + 26 * index, 700 + 0.5 * index, word) for index, word in enumerate(words)]
    assert text_of(drawn(page)).split() == words


STORY = (
    "The market changed a great deal in ten years. In 2019, Halvex Systems was acquired by Norland Freight for an "
    "undisclosed sum, and the staff moved to a new office by the harbour. Other firms stayed independent, and one of "
    "them is Brindle Capital, which lends to the trade and has about forty employees in three small offices."
)


@pytest.mark.parametrize("by_row", [True, False])
@pytest.mark.parametrize(("count", "width", "stagger"), [(2, 42, 0), (2, 42, 5), (3, 28, 0)])
def test_columns_are_read_one_after_another(count, width, stagger, by_row):
    lines = textwrap.wrap(STORY, width)
    each = -(-len(lines) // count)
    columns = [column(40 + n * 540 // count, lines[n * each :][:each], 700 - n * stagger) for n in range(count)]
    body = row_by_row(*columns) if by_row else [line for lines in columns for line in lines]
    heading = "A report on the shipping trade of the north, and on those who now own it"
    page = [
        (40, 730, heading, 15),
        *body,
        (40, 600, "The report was written in Leeds, in the spring of a long, wet year."),
    ]
    assert text_of(drawn(page)).split("\n\n")[:2] == [heading, STORY]


def test_wide_spaces_in_justified_text_make_no_columns():
    style = ParagraphStyle("", alignment=4, rightIndent=310)
    assert text_of(typeset(Paragraph(STORY, style))).split() == STORY.split()


def test_the_line_numbers_of_a_legal_paper_are_left_out():
    lines = textwrap.wrap(STORY, 45)
    assert text_of(drawn(row_by_row(column(40, map(str, range(1, len(lines) + 1))), column(80, lines)))) == STORY


BOARD = [
    ["Name", "Post", "Company"],
    ["Mara Tolland", "Head of the sales team", "Halvex Systems"],
    ["Owen Garrow", "", "Norland Freight"],
    ["Lena Corvan", "Founder of the firm", "Tessel Labs"],
]
ROWS = ["; ".join(f"{header}: {cell}" for header, cell in zip(BOARD[0], row, strict=True) if cell) for row in BOARD[1:]]


@pytest.mark.parametrize("by_row", [True, False])
def test_the_rows_of_a_table_are_paragraphs(by_row):
    columns = [column(60 + 170 * n, cells) for n, cells in enumerate(zip(*BOARD, strict=True))]
    page = row_by_row(*columns) if by_row else [line for lines in columns for line in lines]
    assert text_of(drawn(page)).split("\n\n") == ROWS


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_cell_of_several_lines_stays_whole(alignment):
    rows = [[Paragraph(cell, ParagraphStyle("")) for cell in row] for row in BOARD]
    table = Table(rows, [90, 70, 60], style=[("VALIGN", (0, 0), (-1, -1), alignment)])
    assert text_of(typeset(STORY, table, STORY)).split("\n\n") == [STORY, *ROWS, STORY]


def test_borders_part_cells_that_nearly_touch():
    style = [
        ("GRID", (0, 0), (-1, -1), 0.5, "black"),
        *((f"{side}PADDING", (0, 0), (-1, -1), 2) for side in ("LEFT", "RIGHT")),
    ]
    assert text_of(typeset(Table(BOARD, style=style))).split("\n\n") == ROWS


def test_a_table_typed_with_spaces_has_cells():
    def page(canvas):
        canvas.setFont("Courier", 10)
        for index, row in enumerate(BOARD):
            canvas.drawString(60, 700 - 12 * index, "".join(cell.ljust(26) for cell in row))

    assert text_of(drawn(page)).split("\n\n") == ROWS


def test_a_description_follows_the_name_beside_it():
    about = (
        "She founded Tarn in 1902 and ran the line\nfor thirty years, until it was sold to Fjell\nTransport of Bergen."
    )
    table = Table([["Ida Brandt", about], ["Zoe Lind", about]])
    sentence = about.replace("\n", " ")
    assert text_of(typeset(table)).split("\n\n") == ["Ida Brandt", sentence, "Zoe Lind", sentence]


@pytest.mark.parametrize(
    "lines",
    [
        ["Anna Fenwick", "Owen Garrow", "Lena Corvan"],
        ["Anna Fenwick", "Owen Garrow works for Tessel Labs."],
        ["Kind regards,", "Anna Fenwick", "Owen Garrow works for Tessel Labs."],
        ["Anna Fenwick", "Head of sales", "Tessel Labs"],
        ["It is not true that", "Norland Freight acquired Halvex Systems in the spring."],
    ],
)
def test_a_line_that_stops_short_keeps_its_break(lines):
    assert text_of(drawn(column(72, lines))) == "\n".join(lines)


def test_a_heading_is_not_joined_to_a_full_line():
    lines = [
        "The line carried more timber in that year than ever.",
        "Later Years",
        "Fjell bought the line, and its ships, in 1987.",
    ]
    assert text_of(drawn(column(72, lines))).startswith(f"{lines[0]}\n\nLater Years\n")


@pytest.mark.parametrize(("outer", "inner"), [("•", "•"), ("-", "–"), ("1.", "(a)"), ("a)", "i.")])
@pytest.mark.parametrize("gap", [14, 22])
def test_list_items_are_marked(outer, inner, gap):
    page = [(72, 700, "It is not true that:")]
    items = [
        (90, outer, "Ida left the valley for the coast with"),
        (90, "", "Ole Brandt"),
        (120, inner, "Tarn won"),
        (90, outer, "it rained"),
    ]
    y = 700
    for x, marker, text in items:
        y -= gap if marker else 14
        page += [(x, y, marker), (x + 22, y, text)]
    assert text_of(drawn(page)).split("\n\n") == [
        "It is not true that:",
        "- Ida left the valley for the coast with Ole Brandt",
        "  - Tarn won",
        "- it rained",
    ]


def test_bullets_may_be_shapes_or_stand_on_a_line_of_their_own():
    def shapes(canvas):
        canvas.drawString(72, 700, "We deny that:")
        for y, text in [(680, "Ida left"), (666, "Ole came")]:
            canvas.circle(85, y + 4, 2, stroke=0, fill=1)
            canvas.drawString(96, y, text)

    for page in (shapes, column(72, ["We deny that:", "-", "Ida left", "-", "Ole came"])):
        assert text_of(drawn(page)) == "We deny that:\n\n- Ida left\n\n- Ole came"


def test_a_number_that_starts_a_wrapped_line_is_no_marker():
    lines = [
        "The line was closed by the storm that came on March",
        "12. It opened again in May, and it still runs today.",
    ]
    assert text_of(drawn(column(72, lines))) == " ".join(lines)


def test_a_footnote_parts_no_list_from_its_lead_in():
    first = [*column(72, ["It is not true that:", "• Ida left"], 300), (72, 100, "1 See the minutes.", 8)]
    text = text_of(drawn(first, column(72, ["• Ole came"])))
    assert text == "1 See the minutes.\n\nIt is not true that:\n\n- Ida left\n\n- Ole came"


CUT = "The line was opened in 1902 and was never sold to"


@pytest.mark.parametrize(
    "between",
    [
        [(72, 800, "Annual Report"), (500, 800, "2")],
        [(72, 800, "Annual Report", 16)],
        [(72, 760, "Figure 2. The harbour at Bergen.", 9)],
        row_by_row(column(72, ["Ships", "Mills"], 760), column(200, ["12", "40"], 760)),
    ],
    ids=["header", "letterhead", "caption", "table"],
)
def test_what_heads_a_page_cuts_no_sentence(between):
    data = drawn([(72, 200, CUT), (290, 140, "1")], [*between, (72, 700, "Fjell Transport of Bergen.")])
    assert f"{CUT} Fjell Transport of Bergen." in text_of(data).split("\n\n")


def test_a_watermark_cuts_no_sentence():
    def first(canvas):
        canvas.drawString(72, 200, CUT)
        canvas.rotate(45)
        canvas.drawString(400, 100, "DRAFT")

    assert text_of(drawn(first, [(72, 700, "Fjell.")])) == f"DRAFT\n\n{CUT} Fjell."


def test_a_header_that_changes_is_known_by_its_page_number():
    topics = ["Mills", "Ships", "Trains"]
    pages = [[(72, 760, topic), (500, 760, str(1200 + n)), (72, 700, "and so on")] for n, topic in enumerate(topics)]
    assert text_of(drawn(*pages)) == "and so on and so on and so on"


def test_a_repeated_lead_in_is_no_header():
    pages = [[(72, 790, "It is not true that:"), (72, 600, f"• {name} left")] for name in ("Ida", "Ole")]
    assert text_of(drawn(*pages)).count("not true") == 2


@pytest.mark.parametrize("header", [[], ["Table of Contents"], ["Table of", "", "Contents"]])
def test_the_page_breaks_of_an_earlier_printing_cut_no_sentence(header):
    lines = textwrap.wrap(" ".join([STORY] * 4), 60)
    reprinted = [each for n in range(4) for each in (*lines[5 * n : 5 * n + 5], str(7 + n), *header)] + lines[20:]
    assert text_of(drawn(column(72, reprinted))).split() == STORY.split() * 4


@pytest.mark.parametrize(("x", "number", "kept"), [(290, "12", ""), (72, "- 12 -", ""), (72, "12", "12 ")])
def test_a_number_alone_in_a_sentence_is_a_pages_if_it_is_set_off(x, number, kept):
    page = [(72, 500, CUT), (x, 486, number), (72, 472, "firms of Bergen.")]
    assert text_of(drawn(page)) == f"{CUT} {kept}firms of Bergen."


def test_a_drop_capital_starts_its_word():
    page = [(72, 686, "T", 36), *column(96, ["arn was founded by Ida Brandt and by her", "brother in 1902."])]
    assert text_of(drawn(page)) == "Tarn was founded by Ida Brandt and by her brother in 1902."


def test_a_filled_in_form_is_read():
    def page(canvas):
        canvas.drawString(72, 700, "Ida left.")
        canvas.acroForm.textfield(name="note", value="Ole came.", x=72, y=600)

    assert text_of(drawn(page)) == "Ida left.\n\nOle came."


@pytest.mark.parametrize(
    ("text", "boxes"),
    [
        ("", [(0, 0, 595, 842)]),
        ("Annual report of the Tarn Valley Railway Company for the year 1902, page 2", [(72, 300, 450, 400)]),
        ("2", [(0, 100 * n, 595, 100) for n in range(8)]),
    ],
    ids=["bare", "pasted under a header", "in strips"],
)
def test_a_scanned_page_is_named_and_the_rest_is_read(text, boxes):
    def scan(canvas):
        canvas.drawString(72, 810, text)
        for box in boxes:
            canvas.drawInlineImage(Image.new("L", (8, 8)), *box)

    article = pdf_article(drawn([(72, 700, "Ida left.")], scan, [], scan, scan))
    (reason,) = article.unread
    assert ("Ida left." in article.text, "pages 2, 4-5 (scanned" in reason) == (True, True)


def test_a_scan_with_a_text_layer_is_read():
    def page(canvas):
        canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, 595, 842)
        canvas.drawString(72, 700, "Ida left.", mode=3)

    assert text_of(drawn(page)) == "Ida left."


def test_a_page_whose_font_gives_no_letters_is_named():
    def page(canvas):
        canvas.drawString(72, 700, "x" * 40)

    data = drawn([(72, 700, "Ida left.")], page, pageCompression=0).replace(b"x" * 40, b"\x03\x04\x05\x06" * 10)
    article = pdf_article(data)
    assert (article.text, "page 2 (in a font" in article.unread[0]) == ("Ida left.", True)


@pytest.mark.parametrize(("instruction", "size"), [(b"(a)Tj ", 3_000_000), (b"0 0 m 9 9 l S ", 16_000_000)])
def test_a_page_too_large_to_unpack_is_refused(write, refusal, instruction, size):
    stream = zlib.compress(instruction * (size // len(instruction)))
    data = b"%PDF-1.4\n1 0 obj\n<< /Filter /FlateDecode >>\nstream\n" + stream + b"\nendstream\nendobj\n"
    assert "limit of" in refusal(write("a.pdf", data)).reason
