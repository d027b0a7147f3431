"""The article of a web page, without its menus. The date is one that the page declares, never one found in its text."""

import re
from collections.abc import Iterator
from typing import Any

from kbbuilder.sources.articles import Article, opening_title, paragraphs_text, url_in
from kbbuilder.sources.characters import one_line, storable
from kbbuilder.sources.dates import iso_date
from kbbuilder.sources.files import broken
from kbbuilder.sources.tables import key

_DATE_NAMES = (
    *("articlepublishedtime", "datepublished", "citationpublicationdate", "citationdate", "dctermsissued"),
    *("dcdateissued", "dcdate", "pubdate", "publishdate", "date"),
)
_JSON_LD_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{4,60})"')
_FURNITURE = (
    "//nav | //footer | //aside | //script | //style | //template | //pre[code] | //body/header[not(.//h1)]"
    " | //*[@hidden or @role='navigation' or @role='contentinfo']"
    " | //a[.='#' or .='¶'] | //sup[contains(@class, 'reference')]"
)
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("li", "dt", "dd", "td", "th", "caption", "figcaption", "address", "hr", "ul", "ol", "dl", "table"),
    *("head", "item", "cell", "list", "row", "ab"),  # trafilatura's names for the same
}
_CONTROLS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SITE_NAME = re.compile(r" [|–—·»-] [^|–—·»]{1,40}$")


def html_article(source: str, day_first: bool | None) -> Article:
    import lxml.html

    with broken("HTML"):
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        page = lxml.html.document_fromstring(_CONTROLS.sub(" ", storable(source)).encode(), parser)
        meta = {
            key(element.get("property") or element.get("name") or element.get("itemprop") or ""): one_line(content)
            for element in reversed(page.xpath("//meta | //time[@itemprop]"))
            if (content := element.get("content") or element.get("datetime"))
        }
        dates = [meta[name] for name in _DATE_NAMES if name in meta] + page.xpath("//time[@pubdate]/@datetime")
        dates += _JSON_LD_DATE.findall(" ".join(page.xpath("//script[@type='application/ld+json']/text()")))
        urls = [*page.xpath("//link[@rel='canonical']/@href"), meta.get("ogurl", "")]
        # Beside paragraphs, preformatted text is code. Without them it is the article.
        for element in page.xpath(_FURNITURE) + (page.xpath("//pre") if page.xpath("//p") else []):
            element.clear(keep_tail=True)
        headings = {text: heading for heading in page.iter("h1") if (text := " ".join(_paragraphs(heading)))}
        title = _title(list(headings), meta.get("ogtitle") or one_line(page.findtext("head/title") or ""))
        paragraphs = _main_paragraphs(page, headings.get(title))
    if title in headings and title not in paragraphs[:3]:
        paragraphs.insert(0, title)
    text = paragraphs_text(paragraphs)
    date = next(filter(None, (iso_date(date, day_first) for date in dates)), None)
    return Article(text, title or opening_title(text), date, next(filter(None, map(url_in, map(one_line, urls))), None))


def _main_paragraphs(page: Any, heading: Any) -> list[str]:
    from trafilatura import bare_extraction
    from trafilatura.settings import Extractor

    everything = [paragraph for body in page.iter("body") for paragraph in _paragraphs(body)]
    holder = page.find("body") if heading is None else heading.getparent()
    if holder is not None and not page.xpath("//article | //main"):
        # With no element marked as the article, trafilatura drops headings and lists.
        count = len(page.findall(".//p"))
        if 2 * len(holder.findall("p")) > count or (holder.tag == "body" and not count):
            article = holder.makeelement("article")
            article.text, holder.text = holder.text, None
            article.extend(list(holder))
            holder.append(article)
    options = Extractor(comments=False)
    # It takes a short result for a failure and then runs the whole page together, even if the page is short.
    options.min_extracted_size = min(options.min_extracted_size, sum(map(len, everything)) // 4)
    found: Any = bare_extraction(page, options=options)
    return (found and _paragraphs(found.body)) or everything


def _title(headings: list[str], declared: str) -> str:
    """The heading that the page's title repeats. The first may be the name of the site."""
    bare = _SITE_NAME.sub("", declared)
    repeated = [heading for heading in headings if heading.casefold() in declared.casefold()]
    repeated = [heading for heading in repeated if heading.casefold() in bare.casefold()] or repeated
    return max(repeated, key=len) if repeated else headings[0] if headings else bare


def _paragraphs(root: Any) -> list[str]:
    return [paragraph for part in "".join(_pieces(root)).split("\0") if (paragraph := one_line(part))]


def _pieces(root: Any) -> Iterator[str]:
    """The text under an element, with NUL between blocks."""
    from lxml.etree import iterwalk

    for event, element in iterwalk(root, events=("start", "end")):
        if element.tag in _BLOCKS:
            yield "\0"
        if event == "start":
            if element.tag in ("br", "lb"):
                following = element.getnext()
                is_double = following is not None and following.tag == element.tag and not (element.tail or "").strip()
                yield "\0" if is_double else " "
            yield element.text or ""
        elif element is not root:
            yield element.tail or ""
