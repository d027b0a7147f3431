import io
import tracemalloc
import zipfile

import docx
import pytest

from kbbuilder.sources.docx import docx_article

TRANSITIONAL = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
)
STRICT = ("http://purl.oclc.org/ooxml/wordprocessingml/main", "http://purl.oclc.org/ooxml/officeDocument/relationships")
RAISED = '<w:vertAlign w:val="superscript"/>'
NUMBERED = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="{}"/></w:numPr>'


def word_file(body, form=TRANSITIONAL, **parts):
    """`parts` gives the content of the root of each other part, by its kind."""
    main, relations = form
    namespaces = f'xmlns:w="{main}" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:x="urn:x"'

    def listing(targets):
        rows = (f'<Relationship Id="{kind}" Type="{relations}/{kind}" Target="{to}"/>' for kind, to in targets.items())
        return f"<Relationships>{''.join(rows)}</Relationships>"

    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", listing({"officeDocument": "/word/document2.xml"}))
        archive.writestr("word/_rels/document2.xml.rels", listing({kind: f"{kind}.xml" for kind in parts}))
        archive.writestr("word/document2.xml", f"<w:document {namespaces}><w:body>{body}</w:body></w:document>")
        for kind, content in parts.items():
            archive.writestr(f"word/{kind}.xml", f"<w:{kind} {namespaces}>{content}</w:{kind}>")
    return saved.getvalue()


def text_of(body, **parts):
    article = docx_article(word_file(body, **parts))
    assert article.unread == ()
    return article.text


def run(text, properties=""):
    content = text.replace("\n", "</w:t><w:br/><w:t>")
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{content}</w:t></w:r>"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(r if r.startswith('<') else run(r) for r in runs)}</w:p>"


def style(name, properties="", based_on=""):
    return f'<w:style w:styleId="{name}"><w:basedOn w:val="{based_on}"/><w:rPr>{properties}</w:rPr></w:style>'


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def text_box(content):
    box = f"<w:txbxContent>{content}</w:txbxContent>"
    return (
        f"<w:r><x:AlternateContent><x:Choice>{box}</x:Choice><x:Fallback>{box}</x:Fallback></x:AlternateContent></w:r>"
    )


STYLES = (
    style("Struck", "<w:strike/>")
    + style("Heir", based_on="Struck")
    + style("Restored", '<w:strike w:val="0"/>', "Struck")
    + style("Hidden", "<w:vanish/>")
    + style("Loop", based_on="Loop")
    + style("Mark", RAISED)
)


@pytest.mark.parametrize("form", [TRANSITIONAL, STRICT])
@pytest.mark.parametrize(
    ("properties", "is_seen"),
    [
        ("<w:strike/>", False),
        ('<w:dstrike w:val="true"/>', False),
        ("<w:vanish/>", False),
        ('<w:rStyle w:val="Heir"/>', False),
        ('<w:rStyle w:val="Hidden"/>', False),
        ('<w:vanish w:val="0"/>', True),
        ('<w:vanish w:val="false"/>', True),
        ('<w:strike w:val="off"/>', True),
        ("<w:webHidden/>", True),
        ('<w:rStyle w:val="Restored"/>', True),
        ('<w:rStyle w:val="Loop"/>', True),
        ('<w:rStyle w:val="Struck"/><w:strike w:val="0"/>', True),
        ("<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>", True),
    ],
)
def test_hidden_and_struck_text_is_left_out(properties, is_seen, form):
    text = text_of(paragraph("Ida did ", run("not ", properties), "leave."), styles=STYLES, form=form)
    assert text == ("Ida did not leave." if is_seen else "Ida did leave.")


def test_a_switch_in_both_styles_is_off():
    struck = paragraph(
        "Ole left.", run("Ida came.", '<w:rStyle w:val="Struck"/>'), properties='<w:pStyle w:val="Heir"/>'
    )
    assert text_of(struck, styles=STYLES) == "Ida came."


def test_the_format_of_a_paragraphs_mark_is_not_that_of_its_text():
    assert text_of(paragraph("Ida left.", properties="<w:rPr><w:strike/></w:rPr>")) == "Ida left."


@pytest.mark.parametrize(
    ("before", "raised", "expected"),
    [
        ("Mara Tolland", ["3"], "Mara Tolland"),
        ("in 2019", ["1", "2"], "in 2019"),
        ("in 2019.", ["4,5"], "in 2019."),
        ("Tarn", ["a"], "Tarn"),
        ("Tarn", ["†"], "Tarn"),
        ("Tarn", ["[12]"], "Tarn"),
        ("the firm", ["2"], "the firm"),
        ("400 m", ["2"], "400 m²"),
        ("3km", ["2"], "3km²"),
        ("10", ["-", "6"], "10⁻⁶"),
        ("the 1", ["s", "t"], "the 1st"),
        ("Tarn", ["TM"], "Tarn™"),
    ],
)
def test_raised_text_is_kept_unless_it_is_a_footnote_mark(before, raised, expected):
    for properties in (RAISED, '<w:rStyle w:val="Mark"/>', '<w:position w:val="8"/>'):
        body = paragraph(before, *(run(text, properties) for text in raised), " and so on")
        assert text_of(body, styles=STYLES) == f"{expected} and so on"


def test_a_line_break_stays_unless_it_only_wraps_a_sentence():
    body = paragraph("Anna Fenwick\nOwen Garrow works here. \n\nIt is not true that\nOle left.")
    assert text_of(body) == "Anna Fenwick\nOwen Garrow works here.\n\nIt is not true that Ole left."


def test_tracked_changes_are_taken_as_accepted():
    changed = paragraph("Tarn is run by ", f"<w:del>{run('Ida.')}</w:del>", f"<w:ins>{run('Ole.')}</w:ins>")
    rows = table([paragraph("Gone")], [paragraph("Kept"), "<w:tcPr><w:cellDel/></w:tcPr>" + paragraph("Cut")])
    rows = rows.replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>", 1)
    assert text_of(changed + rows) == "Tarn is run by Ole.\n\nKept"


@pytest.mark.parametrize("mark", ["<w:del/>", "<w:moveFrom/>", "<w:vanish/>"])
def test_paragraphs_are_joined_where_their_mark_is_gone(mark):
    def unended(text):
        return paragraph(text, properties=f"<w:rPr>{mark}</w:rPr>")

    body = unended("It is not ") + unended("true that ") + paragraph("Ida left.")
    body += table([unended("Tarn"), paragraph("Fjell")]) + unended("The end.")
    assert text_of(body) == "It is not true that Ida left.\n\nTarn\n\nFjell\n\nThe end."


def test_notes_follow_the_body_unless_their_reference_is_deleted():
    def notes(kind, *texts):
        return "".join(f'<w:{kind} w:id="{id}">{paragraph(text)}</w:{kind}>' for id, text in enumerate(texts))

    first, second = (f'<w:r><w:footnoteReference w:id="{id}"/></w:r>' for id in (0, 1))
    body = paragraph(
        "Ida", first, " runs Tarn", f"<w:del>{second}</w:del>", '<w:r><w:endnoteReference w:id="1"/></w:r>', "."
    )
    text = text_of(
        body, footnotes=notes("footnote", " Born 1870.", "Gone."), endnotes=notes("endnote", "No.", "A line.")
    )
    assert text == "Ida runs Tarn.\n\nBorn 1870.\n\nA line."


def test_a_field_gives_only_its_result():
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    inner = [begin, "<w:r><w:instrText>MERGEFIELD x</w:instrText></w:r>", separate, "Ole", end]
    assert text_of(paragraph("Ask ", begin, *inner, separate, "Ida", end, ".")) == "Ask Ida."


def test_nested_tables_controls_and_boxes_are_read_to_any_depth():
    content = paragraph("Ida left.")
    for _ in range(200):
        boxed = paragraph(f"<w:r><w:txbxContent>{content}</w:txbxContent></w:r>")
        content = table([f"<w:sdt><w:sdtContent>{boxed}</w:sdtContent></w:sdt>"])
    assert text_of(content + paragraph("Ole came.")) == "Ida left.\n\nOle came."


def test_a_text_box_cuts_neither_a_sentence_nor_a_list():
    body = paragraph("It is not ", text_box(paragraph("A box.")), "true that:")
    body += paragraph("Ida left", properties=NUMBERED.format(0, 1)) + paragraph("The end.")
    assert text_of(body) == "It is not true that:\n\n- Ida left\n\nA box.\n\nThe end."


def test_a_diagram_is_read():
    body = paragraph("The board:", '<w:r><x:relIds x:dm="diagramData"/></w:r>')
    assert text_of(body, diagramData="<a:p><a:r><a:t>Ida Brandt</a:t></a:r></a:p>") == "The board:\n\nIda Brandt"


def test_list_items_are_marked_and_cells_are_paragraphs(write, load):
    document = docx.Document()
    document.add_paragraph("It is not true that:")
    for text, name in [("Ida left", "List Bullet"), ("Ole came", "List Bullet 2"), ("Tarn won", "List Number")]:
        document.add_paragraph(text, name)
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "Tarn", "Fjell"
    document.save(saved := io.BytesIO())
    (loaded,) = load(write("a.docx", saved.getvalue()))
    assert loaded.text.split("\n\n") == [
        "It is not true that:",
        "- Ida left",
        "  - Ole came",
        "- Tarn won",
        "Tarn",
        "Fjell",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (paragraph("Ida", properties=NUMBERED.format(2, 1)), "    - Ida"),
        (paragraph("Ida", properties=NUMBERED.format(0, 0)), "Ida"),
        (paragraph("Ida", properties=NUMBERED.format(0, 1) + '<w:outlineLvl w:val="0"/>'), "Ida"),
        (paragraph("•\tIda") + paragraph("(b) Ole", properties='<w:ind w:left="1440"/>'), "- Ida\n\n  - Ole"),
        (paragraph("We deny that:\n1. Ida left\n2. Ole came"), "We deny that:\n\n- Ida left\n\n- Ole came"),
        (paragraph("A. Brandt left."), "A. Brandt left."),
    ],
)
def test_what_is_a_list_item(body, expected):
    assert text_of(body) == expected


def test_a_page_number_cuts_no_sentence():
    body = paragraph("Tarn was not sold to") + paragraph("- 12 -") + paragraph("Fjell Transport.")
    body += table([paragraph("Mills in the valley"), paragraph("12")], [paragraph("Ships"), paragraph("3")])
    assert text_of(body) == "Tarn was not sold to Fjell Transport.\n\nMills in the valley\n\n12\n\nShips\n\n3"


def test_the_headers_of_an_earlier_printing_cut_no_sentence():
    page = "Fjell Transport. " + "The line carried timber. " * 10 + "It was not sold to"
    body = "".join(paragraph(page) + paragraph(str(number)) + paragraph("Annual Report") for number in (7, 8, 9))
    assert text_of(body + paragraph("Ida.")) == f"{page} {page} {page} Ida."


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("<w:altChunk/>", "altChunk"),
        (paragraph('<w:r><w:object><x:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>'), "embedded file"),
        (paragraph('<w:r><x:inline><x:extent cx="5943600" cy="8229600"/><a:blip/></x:inline></w:r>'), "scan"),
    ],
)
def test_what_is_left_unread_is_named(write, refusal, content, named):
    data = word_file(paragraph("Ida left.") + content)
    assert docx_article(data).text == "Ida left."
    assert named in refusal(write("a.docx", data)).reason
    assert named in refusal(write("b.docx", word_file(content))).reason


def test_markup_is_not_held_in_memory():
    def peak(count):
        data = word_file("<w:p/>" * count + paragraph("Ida left."))
        tracemalloc.start()
        try:
            assert docx_article(data).text == "Ida left."
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(60_000) < 1.5 * peak(20_000)


def test_files_past_a_limit_are_refused(write, refusal):
    assert "10,000 levels" in refusal(write("a.docx", word_file("<w:sdt>" * 20_000))).reason
    assert "10,000,000 tags" in refusal(write("c.docx", word_file("<p/>" * 10_000_000))).reason
    assert "10,000,000 characters" in refusal(write("b.docx", word_file(paragraph("a" * 10_000_001)))).reason
