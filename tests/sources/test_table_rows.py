"""A table's rows are shown with their headers, in every format that has tables."""

import pytest

from kbbuilder.sources.docx import docx_article
from kbbuilder.sources.html import html_article
from kbbuilder.sources.markdown import markdown_article
from tests.sources.test_docx import paragraph, table, word_file

FIRMS = [["Company", "Chief executive", "Headquarters"], ["Tarn", "Ida Brandt", "Leith"], ["Norvik", "", "Bergen"]]
RECORDS = ["Company: Tarn; Chief executive: Ida Brandt; Headquarters: Leith", "Company: Norvik; Headquarters: Bergen"]


def html(rows):
    cells = ("".join(cell if cell.startswith("<t") else f"<td>{cell}</td>" for cell in row) for row in rows)
    page = f"<article><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table></article>"
    return html_article(page, None).text.split("\n\n")


def markdown(rows):
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return markdown_article("\n".join(f"| {' | '.join(row)} |" for row in lines), None).text.split("\n\n")


def word(rows):
    cells = ([cell if cell.startswith("<w") else paragraph(cell) for cell in row] for row in rows)
    return docx_article(word_file(table(*cells))).text.split("\n\n")


@pytest.mark.parametrize("read", [html, markdown, word])
def test_a_row_has_its_headers(read):
    assert read(FIRMS) == RECORDS


@pytest.mark.parametrize("read", [html, word])
def test_a_row_of_names_is_no_header(read):
    assert read([["Tarn", "Ida Brandt"], ["Norvik", "Zoe Lind"]]) == ["Tarn", "Ida Brandt", "Norvik", "Zoe Lind"]


@pytest.mark.parametrize("read", [html, word])
def test_headers_may_run_down_the_side(read):
    assert read(list(zip(*FIRMS[:2], strict=True))) == RECORDS[:1]


@pytest.mark.parametrize("read", [html, word])
def test_a_title_stays_and_a_repeated_header_goes(read):
    assert read([["Our members"], *FIRMS[:2], *FIRMS[::2]]) == ["Our members", *RECORDS]


def test_a_declared_header_may_have_any_words():
    assert html([["<th>Drug</th>", "<th>Treats</th>"], ["Zolpacin", "gout"]]) == ["Drug: Zolpacin; Treats: gout"]


def test_cells_that_span_keep_the_rest_under_their_own_headers():
    rows = [FIRMS[0], ['<td rowspan="2">Tarn</td>', "Ida Brandt", "Leith"], ["Zoe Lind", "Oban"]]
    assert html(rows)[1] == "Company: Tarn; Chief executive: Zoe Lind; Headquarters: Oban"
    assert html([FIRMS[0], ['<td colspan="2">Norvik</td>', "Bergen"]]) == RECORDS[1:]
    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + paragraph("Norvik")
    assert word([FIRMS[0], [wide, "Bergen"]]) == RECORDS[1:]


def test_a_table_that_lays_out_a_page_is_left_as_paragraphs():
    story = "The line opened in 1902. " * 30
    assert word([["Name", "Notes"], ["Tarn", story]]) == ["Name", "Notes", "Tarn", story.strip()]
