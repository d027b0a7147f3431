"""The article of a web page, without its menus. The date is one that the page declares, never one found in its text."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from kbbuilder.sources.articles import Article, opening_title, url_in
from kbbuilder.sources.blocks import Block, blocks_of, is_note, text_of
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.dates import date_of_writing, iso_date
from kbbuilder.sources.files import broken
from kbbuilder.sources.markup import Markup, parse_markup
from kbbuilder.sources.own_output import refuse_own_table
from kbbuilder.sources.page_breaks import across_pages
from kbbuilder.sources.tables import key
from kbbuilder.sources.teasers import without_teasers

_PUBLISHED = (
    *("articlepublishedtime", "datepublished", "articlepublished", "ogarticlepublishedtime", "ogpublishedtime"),
    *("publishedtime", "citationpublicationdate", "citationdate", "dctermsissued", "dcdateissued", "dcdate"),
    *("dctermsdate", "pubdate", "publishdate", "publisheddate", "publicationdate", "parselypubdate", "sailthrudate"),
    *("originalpublicationdate", "date", "datecreated", "dctermscreated", "dcdatecreated", "published"),
)
_MODIFIED = (
    *("articlemodifiedtime", "datemodified", "articlemodified", "ogupdatedtime", "dctermsmodified"),
    *("dcdatemodified", "lastmodified", "revised", "updated"),
)
_LINKED_DATE = re.compile(r'"(date(?:Published|Created|Modified))"\s*:\s*"([^"]{4,60})"')
_FURNITURE = "//nav | //footer | //aside | //body/header[not(.//h1)] | //*[@role='navigation' or @role='contentinfo']"
_SITE_NAME = re.compile(r" [|–—·»-] [^|–—·»]{1,40}$")
_NUMBER = re.compile(r"⟦(\d+)⟧")
_MAX_SIFTED_ELEMENTS = 30_000
"""trafilatura copies the tree several times. A larger page is a book or a filing, with few menus, and is read whole."""


def html_article(source: str, day_first: bool | None) -> Article:
    with broken("HTML"):
        markup = parse_markup(source)
        body = markup.body
        for row in body.xpath("(//tr)[position() < 4]"):  # A spreadsheet can be saved as a page.
            refuse_own_table(cell.text_content()[:100] for cell in row)
        for element in body.xpath(_FURNITURE):
            if not is_note(element) and not any(map(is_note, element)):
                element.clear(keep_tail=True)
        declared = _declared(markup)
        blocks = across_pages(blocks_of(body))
        headings = {block.text: block for block in blocks if block.element.tag == "h1"}
        title = _title(list(headings), next(iter(declared["ogtitle"]), markup.title))
        headline = headings.get(title)
        blocks = _main_blocks(body, without_teasers(blocks, headline), headline)
    text = text_of(blocks)
    published, modified = (_first_date(declared, names, day_first) for names in (_PUBLISHED, _MODIFIED))
    url = next(filter(None, map(url_in, declared["canonical"] + declared["ogurl"])), None)
    return Article(text, title or opening_title(text), date_of_writing(published, modified), url, unread=markup.unread)


def _declared(markup: Markup) -> defaultdict[str, list[str]]:
    """What the page says of itself, by the `key` of each name that it gives a value."""
    declared = defaultdict(list)
    for tag in markup.declarations:
        for attribute in ("property", "name", "itemprop", "http-equiv", "rel"):
            for name in (tag.get(attribute) or "").split():
                if value := one_line(tag.get("content") or tag.get("href") or ""):
                    declared[key(name)].append(value)
    for name, value in _LINKED_DATE.findall(markup.linked_data):
        declared[key(name)].append(value)
    # Teasers and comments have dates in the same form, so several that differ say nothing of the page.
    shown: defaultdict[str, set[str]] = defaultdict(set)
    for element in markup.body.xpath("//time[@datetime] | //*[contains(@itemprop, 'date')]"):
        names = f"{element.get('itemprop', '')} {element.get('class', '')}".split()
        names += ["pubdate"] * ("pubdate" in element.attrib)
        names += ["published"] * (not names and bool(element.xpath("ancestor::header//h1")))
        for name in {key(name) for name in names}.intersection(_PUBLISHED + _MODIFIED):
            shown[name].add(one_line(element.get("datetime") or element.text_content()))
    for name, values in shown.items():
        declared[name] += values if len(values) == 1 else ()
    return declared


def _first_date(declared: defaultdict[str, list[str]], names: Iterable[str], day_first: bool | None) -> str | None:
    return next(filter(None, (iso_date(value, day_first) for name in names for value in declared[name])), None)


def _title(headings: list[str], declared: str) -> str:
    """The heading that the page's title repeats. The first may be the name of the site."""
    bare = _SITE_NAME.sub("", declared)
    repeated = [heading for heading in headings if heading.casefold() in declared.casefold()]
    repeated = [heading for heading in repeated if heading.casefold() in bare.casefold()] or repeated
    return max(repeated, key=len) if repeated else headings[0] if headings else bare


def _main_blocks(body: Any, blocks: list[Block], headline: Block | None) -> list[Block]:
    """trafilatura only chooses among our blocks, since its own text loses quotations, list levels and line breaks."""
    if body.xpath("count(//*)") > _MAX_SIFTED_ELEMENTS:
        return blocks
    # What it passes over between two paragraphs of the article is part of it, unless a class sets it apart.
    siblings = [_plain_parent(block) for block in blocks]
    chosen = _chosen(body, blocks, headline)
    if not chosen:
        return blocks
    parents = {siblings[index] for index in chosen} - {None}
    between = range(min(chosen), max(chosen))
    chosen.update(index for index in between if siblings[index] in parents and not blocks[index].is_link)
    return [block for index, block in enumerate(blocks) if index in chosen or block is headline or block.is_note]


def _plain_parent(block: Block) -> Any:
    """What holds a paragraph or its list, table or quotation, if none of those has a class."""
    element = block.element
    while element.tag not in ("div", "section", "article", "main", "form", "body"):
        if element.get("class"):
            return None
        element = element.getparent()
        if element.tag == "td":  # A page that is laid out as a table has its menu in the next cell.
            break
    return element


def _chosen(body: Any, blocks: Sequence[Block], headline: Block | None) -> set[int]:
    """Writes each block's number into the tree, and returns the numbers that come out in the article."""
    with warnings.catch_warnings(action="ignore"):  # About optional parts of its downloader, which is never used.
        from trafilatura import bare_extraction
        from trafilatura.settings import Extractor

    for number, block in enumerate(blocks):
        element, part = block.place
        setattr(element, part, f"{getattr(element, part).rstrip()}⟦{number}⟧ ")
    holder = body if headline is None else headline.element.getparent()
    if not body.xpath("//article | //main"):
        # With no element marked as the article, trafilatura drops headings and lists.
        count = len(body.findall(".//p"))
        if 2 * len(holder.findall("p")) > count or (holder is body and not count):
            article = holder.makeelement("article")
            article.text, holder.text = holder.text, None
            article.extend(list(holder))
            holder.append(article)
    options = Extractor(comments=False)
    # It takes a short result for a failure and then runs the whole page together, even if the page is short.
    options.min_extracted_size = min(options.min_extracted_size, sum(len(block.text) for block in blocks) // 4)
    found: Any = bare_extraction(body.getparent(), options=options)
    numbers = _NUMBER.findall("".join(found.body.itertext())) if found else []
    return set(map(int, numbers)).intersection(range(len(blocks)))
