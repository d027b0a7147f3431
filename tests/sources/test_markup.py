"""HTML and Markdown give the text that a person sees."""

import subprocess
import sys

import pytest

from kbbuilder.records import Document
from kbbuilder.sources import markdown, markup, read

OPENING = "The council voted on Monday to rebuild the harbour wall, which the storms of the past winter had damaged."
CLOSING = "Work will begin in the summer and is expected to take two years, during which boats will use the basin."
BLURB = "Owen Garrow, the baker who ran a shop on the square for half a century, died Tuesday after a short illness"


@pytest.fixture(params=["html", "md"])
def seen(request, write, load):
    """The text of some HTML, in the middle of an article and of a Markdown file."""

    def seen(html):
        page = f"<p>{OPENING}</p>\n\n{html}\n\n<p>{CLOSING}</p>"
        page = f"<html><body><article>{page}</article></body></html>" if request.param == "html" else page
        text = load(write(f"a.{request.param}", page))[0].text
        assert text.startswith(OPENING) and text.endswith(CLOSING)
        return text.removeprefix(OPENING).removesuffix(CLOSING).strip()

    return seen


@pytest.fixture
def text_of(write, load):
    return lambda name, content: load(write(name, content))[0].text


@pytest.mark.parametrize(
    "html",
    [
        *(f"<p>Ida runs <{tag}>Fjell</{tag}> <ins>Tarn</ins>.</p>" for tag in ("del", "s", "STRIKE")),
        "<s><p>Ida runs Fjell.</p></s><p>Ida runs Tarn.</p>",
        '<p>Ida runs <span style="color: red; TEXT-DECORATION: underline line-through"><b>Fjell</b></span> Tarn.</p>',
        "<style>.c1{color:red}p.c2,.c3{text-decoration:line-through}</style><p>Ida runs <i class='c1 c3'>Fjell</i>"
        " <i class='c1 c2'>Tarn</i>.</p>",
        '<p>Ida runs <span class="line-through">Fjell</span> Tarn.</p>',
        '<p>Ida runs <span hidden>Fjell</span><span style="display: none">Fjell</span> Tarn.</p>',
        '<div hidden="until-found"><p>Ida runs Tarn.</p></div>',
        "<details><p>Ida runs Tarn.</p></details>",
        '<p>Ida runs <span class="pagenum">[Pg 4]</span>Tarn.</p>',
    ],
)
def test_struck_and_hidden_text_is_left_out(seen, html):
    assert seen(html) == "Ida runs Tarn."


@pytest.mark.parametrize(
    "mark",
    [
        *(f"<sup>{mark}</sup>" for mark in ("1", "12, 13", "a", "†", "(2)", "[citation needed]", "1)", "[1][2]")),
        '<sup><a href="#fn1">1</a></sup>',
        '<a href="#_ftn1"><span>[1]</span></a>',
        '<a href="#fn1" role="doc-noteref"><sup>1</sup></a>',
        '<span style="vertical-align: super">3</span>',
    ],
)
def test_a_footnote_mark_is_not_part_of_a_name_or_year(seen, mark):
    assert seen(f"<p>Ida{mark} founded Tarn in 1902{mark}.</p>") == "Ida founded Tarn in 1902."


def test_other_superscripts_and_links_stay(seen):
    html = '<p>On the 4<sup>th</sup>, 10<sup>6</sup> km<sup>2</sup> burnt; see part <a href="#s2">2</a>.</p>'
    assert seen(html) == "On the 4th, 10⁶ km² burnt; see part 2."


@pytest.mark.parametrize(
    "notes",
    [
        '<section class="footnotes"><hr><ol><li id="fn1"><p>Ole runs Fjell. <a href="#r1">↩︎</a></p></ol></section>',
        '<aside role="doc-footnote"><sup>1</sup>Ole runs Fjell.</aside>',
        '<footer><div id="ftn1"><p><a href="#_ftnref1">[1]</a> Ole runs Fjell.</p></div></footer>',
    ],
)
def test_a_footnote_is_a_paragraph(text_of, notes):
    page = f"<body><article><p>{OPENING}</p><p>{CLOSING}</p></article>{notes}</body>"
    assert text_of("a.html", page).split("\n\n") == [OPENING, CLOSING, "Ole runs Fjell."]


@pytest.mark.parametrize(
    ("source", "paragraphs"),
    [
        ("Ida runs ~~Fjell~~ Tarn, ~5 km~ away.", ["Ida runs Tarn, ~5 km~ away."]),
        ("~~Ida **runs**\nFjell.~~ Ida runs Tarn.", ["Ida runs Tarn."]),
        ("Ida[^a] runs Tarn^2^.\n[^a]: Ole\n[^b]: Bo runs\n  Fjell.", ["Ida runs Tarn.", "Ole", "Bo runs Fjell."]),
        ("[^1]: A note.\n\n    Ole runs *Fjell* now.\n\n    x = f(1)\n", ["A note.", "Ole runs Fjell now."]),
        ("Ida^[Ole runs Fjell.] runs Tarn.", ["Ida runs Tarn.", "Ole runs Fjell."]),
        ("Anna Fenwick  \nOwen Garrow runs Tarn.", ["Anna Fenwick", "Owen Garrow runs Tarn."]),
        ("Anna Fenwick\\\nOwen Garrow runs Tarn.", ["Anna Fenwick", "Owen Garrow runs Tarn."]),
        ("\x1b[32mIda\x1b[0m runs Tarn.", ["Ida runs Tarn."]),
        ("Tarn is run by Owen\nGarrow.", ["Tarn is run by Owen Garrow."]),
        ("1. [x] Ida\n   - Ole\n\n> A.\n>\n> > - B.", ["- Ida", "  - Ole", "> A.", "> > - B."]),
        ("Use the <title> tag or `<script>`.\n\nIda left.", ["Use the <title> tag or <script>.", "Ida left."]),
        ("Tarn was sold to\n\n4\n\n---\n\nFjell in May.", ["Tarn was sold to Fjell in May."]),
    ],
)
def test_markdown_syntax(text_of, source, paragraphs):
    assert text_of("a.md", source).split("\n\n") == paragraphs


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Anna Fenwick<br>Owen Garrow runs Tarn.", "Anna Fenwick\n\nOwen Garrow runs Tarn."),
        ("<b>Photo by Anna Fenwick<br></b>Owen Garrow runs Tarn.", "Photo by Anna Fenwick\n\nOwen Garrow runs Tarn."),
        ("Analysts denied<br>\nFjell had bought Tarn.", "Analysts denied Fjell had bought Tarn."),
        ("It is false that<br>Ida Brandt<br>runs Tarn.", "It is false that Ida Brandt runs Tarn."),
        ("Ida works for Tarn<br>Ole works for Fjell", "Ida works for Tarn\nOle works for Fjell"),
        ("Ida left<br> <br>Ole came.", "Ida left\n\nOle came."),
    ],
)
def test_a_line_break_parts_names_but_not_a_sentence(seen, html, text):
    assert seen(f"<p>{html}</p>") == text


def test_lists_and_quotations_are_marked(seen):
    html = "<p>None is true:</p><ul><li><p>Ida runs Tarn.<ol><li>Ole runs it.</ol></ul>"
    html += "<blockquote><p>He died.<br>We wept.<p>It rained.</blockquote>"
    assert (
        seen(html) == "None is true:\n\n- Ida runs Tarn.\n\n  - Ole runs it.\n\n> He died.\n> We wept.\n\n> It rained."
    )


def test_preformatted_prose_is_read_and_code_is_not(seen):
    assert seen("<pre>Ida founded the\nfirm in 1902.</pre><pre>x = f(1)</pre>") == "Ida founded the firm in 1902."


@pytest.mark.parametrize(
    "between",
    [
        '<p style="text-align:center">4</p><hr style="page-break-after:always">',
        '<div>- 4 -</div><div style="page-break-before: always"><a href="#toc">Table of Contents</a></div>',
        "<table><tr><td>F-12</td></tr></table><hr>",
        "<p>Page 4 of 20</p>",
        '<br style="page-break-before:always">',
    ],
)
def test_a_sentence_stays_whole_across_a_page_break(seen, between):
    html = f"<p>It is not true that</p>{between}<p>Fjell bought Tarn.</p>"
    assert seen(html) == "It is not true that Fjell bought Tarn."


def test_running_headers_go_and_headings_and_cells_stay(seen):
    pages = "".join(f"<p>Mill {n} was sold to</p><p>Tarn Report | {n}</p><hr><p>Fjell in May.</p>" for n in range(3))
    assert seen(pages).split("\n\n") == [f"Mill {n} was sold to Fjell in May." for n in range(3)]
    html = "<p>Mills that we sold</p><table><tr><td>4</td><td>in May</td></tr></table><hr><h2>Later years</h2>"
    assert seen(html).split("\n\n") == ["Mills that we sold", "4", "in May", "Later years"]


@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        ("", f'<ul><li><h3><a href="/1">Baker dies</a></h3><p>{BLURB}.</p></li></ul>'),
        ("", f'<div><a href="/1"><h3>Baker dies</h3><p>{BLURB}.</p></a></div>'),
        ("", f'<article><p><a href="/1">Baker dies</a></p><time>May</time><p>{BLURB}.</p></article>'),
        (f'<h3><a href="/1">Baker dies</a></h3><p>{BLURB} and</p>', ""),
        (f'<ul><li><a href="/1">Baker dies</a> {BLURB}…</li></ul>', ""),
        ("<h2>More stories</h2>" + f'<div><h3><a href="/1">Baker dies</a></h3><p>{BLURB}.</p></div>' * 2, ""),
    ],
)
def test_teasers_are_not_the_article(text_of, inside, outside):
    page = f"<main><div><h1>Harbour</h1><p>{OPENING}</p><p>{CLOSING}</p>{inside}</div>{outside}</main>"
    assert text_of("a.html", page).split("\n\n") == ["Harbour", OPENING, CLOSING]


def test_an_article_may_list_things_under_linked_headings(text_of):
    entries = f'<section><h2><a href="https://bakers.example">The bakery</a></h2><p>{BLURB}.</p></section>' * 2
    assert text_of("a.html", f"<article><h1>Harbour</h1><p>{OPENING}</p>{entries}</article>").count(BLURB) == 2


@pytest.mark.parametrize(
    ("declared", "date"),
    [
        ('<meta property="x:y" itemprop="dateCreated datePublished" content="2019-02-21T08:00:08Z">', "2019-02-21"),
        ('<meta name="DC.date.issued" content="21 February 2019">', "2019-02-21"),
        ('<span itemprop="datePublished">February 21, 2019</span>', "2019-02-21"),
        ('<time class="entry-date published" datetime="2019-02-21">Thursday</time>', "2019-02-21"),
        ('<header><h1>Harbour</h1><time datetime="2019-02-21">Thursday</time></header>', "2019-02-21"),
        ('<p>It opened <time datetime="1902-05-01">in 1902</time>.</p>', None),
        ('<time pubdate datetime="2019-02-21"></time><time pubdate datetime="2018-01-01"></time>', None),
        ('<meta name="date" content="2002-02-25"><meta property="article:modified_time" content="2024-03-15">', None),
        ('<script type="application/ld+json">{"datePublished": "2002-02-25", "dateModified": "2004"}</script>', None),
    ],
)
def test_a_page_has_the_date_on_which_it_was_written(write, load, declared, date):
    assert load(write("a.html", f"<article>{declared}<p>{OPENING}</p></article>"))[0].date == date


def test_much_revised_markdown_has_no_date(write, load):
    assert load(write("a.md", f"---\ndate: 2002-02-25\nlastmod: 2024-03-15\n---\n{OPENING}"))[0].date is None


@pytest.mark.parametrize(
    ("declaration", "encoding", "words"),
    [
        ('<meta charset="iso-8859-2">', "iso-8859-2", "Łódź"),
        ('<META http-equiv="Content-Type" content="text/html; charset=windows-1251">', "cp1251", "Москва"),
        ("<?xml version='1.0' encoding='Shift_JIS'?>", "shift_jis", "東京"),
        ("<meta charset=ISO-8859-1>", "cp1252", "“Café”"),
        ('<meta charset="iso-8859-2">', "utf-8", "Łódź"),
        ('<meta charset="iso-8859-2">', "utf-16", "Łódź"),
        ('<meta charset="klingon">', "cp1252", "Café"),
    ],
)
def test_a_page_is_read_in_its_charset_unless_it_was_saved_as_unicode(text_of, declaration, encoding, words):
    assert text_of("a.html", f"{declaration}<p>Ida left {words}.</p>".encode(encoding)) == f"Ida left {words}."


@pytest.mark.parametrize("tag", ["font size=2", "div", "b", "blockquote", "ul><li", "table><tr><td"])
def test_nothing_is_lost_under_hundreds_of_open_tags(text_of, tag):
    text = text_of("a.html", f"<{tag}>It rained all day.<br>" * 600 + "<p>Ida runs <s>Fjell</s> Tarn.</p>")
    assert (text.count("It rained all day."), text.endswith("Ida runs Tarn.")) == (600, True)


def deep_list(levels):
    return "".join(f"{'  ' * level}- step\n" for level in range(levels)) + "\nIda left."


def test_a_deep_list_is_read_to_its_end(text_of):
    assert text_of("a.md", deep_list(90)).endswith("- step\n\nIda left.")


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.md", deep_list(120), "near line 100"),
        ("a.md", f"It rained.\n\n{'>' * 300} Ida left.", "near line 3"),
        ("a.html", f"<p>It rained.</p>{'<font>' * 30_000}Ida left.", "after 'It rained.'"),
    ],
    ids=["list", "quotation", "tags"],
)
def test_text_past_a_parsers_depth_is_named(write, name, content, place):
    document, unread = read([write(name, content)])
    assert (type(document), unread.kb_id) == (Document, document.kb_id)
    assert place in unread.reason


def test_a_file_of_too_many_elements_is_refused(write, refusal):
    assert "1,000,000 tags" in refusal(write("a.html", "<p>a" * (markup.MAX_TAGS + 1))).reason
    assert "300,000 lines" in refusal(write("a.md", "- a\n" * (markdown.MAX_MARKS + 1))).reason


def test_reading_a_page_prints_no_warning(write):
    code = "import sys, kbbuilder.sources as s; list(s.read(sys.argv[1:]))"
    command = [sys.executable, "-W", "always", "-c", code, write("a.html", f"<p>{OPENING}</p>")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == ""
