"""The reading view: a passage as a person would read it aloud.

The stored text is never changed. Each step edits a `View`, which keeps the way back to the document's offsets.
Every pattern here has bounded look-around and repetition, so that cleaning takes linear time.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from kbbuilder.english.lexicon import ROLES
from kbbuilder.records.wording import word_set
from kbbuilder.text.lines import BREAKS, MARKER, QUOTE_MARKS
from kbbuilder.text.view import Edit, Ranges, View

_LETTERS = {"’": "'", "‘": "'", "´": "'", "“": '"', "”": '"', "„": '"', "\u2010": "-", "\u2011": "-"}
_LOOKALIKE = re.compile("[’‘´“”„\u2010\u2011\ufb00-\ufb06\uff01-\uff5e]")
_BACKTICK = re.compile(r"(?<=\w)`(?=s\b)")
_ACCENTED = re.compile("[^\\W\\d][\u0300-\u036f]{1,8}")
_INVISIBLE = re.compile(
    "(?:[\xad\x02\ufffe][ \t]{0,8}[\r\n]\\s*|[\xad\x02\ufffe\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe0f®™℠])+"
)
_NOT_TEXT = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\uf8ff\ufffd\u2580-\u25ff\u2700-\u27bf\U0001f000-\U0001faff]+"
)
_SPACES = re.compile(r"\s{2,}|[^\S ]")

_BROKEN_WORD = re.compile(r"(?<=\w)-[ \t]{0,8}[\r\n\f]\s*(?=(\w{1,40}))")
_WORD_BEFORE = re.compile(r"-?\w+$")
_WORD = re.compile(r"\w+(?:-\w+)?")
_HYPHENATED_STARTS = word_set("self well half non vice anti cross all award best high low long short full so two three")
_HYPHENATED_ENDS = word_set(
    """based owned born led run backed known winning founded founder founders wife husband year old time term level
    language scale wing speaking related profit"""
)
_SUFFIXES = word_set("ed er ers est ing ish ly ness tion tions")

_CITATION = re.compile(
    r"""(?:\ ?\[\ ?(?:
        (?:(?:[Nn]ote|nb|fn|N|‡)\ ?)?\d{1,3}(?:\ ?[,–-]\ ?\d{1,3}){0,20}
        | (?!is|he|we|to|of|in|on|an|as|at|by|be)[a-z]{1,2}(?=\](?![a-z]))
        | [a-z ]{0,30}(?:needed|needs\ [a-z]{1,20}|update|edit|sic|link|verification|dubious[^\]]{0,12}|\?)
        | \.\.\. | …
    )\](?::\ ?\d{1,4}(?:–\d{1,4})?(?=[ .,]|$))?)+
    | (?<=[a-z]{3}[.,])[¹²³⁰⁴-⁹]{1,3} | (?<=[a-z]{3})[¹²³⁰⁴-⁹]{1,3}""",
    re.VERBOSE,
)
_LINK = re.compile(r"\[(?=[^\[\]]{1,200}\]\(https?:)|\]\(https?:[^()\s]{1,500}\)")
_INSERTION = re.compile(r"\[([A-Za-z.,][a-z ]{0,20})\]")
_PHONETIC = "[\u0250-\u02b8\u02c8\u02cc\u02d0θðŋ]"
_LANGUAGE = (
    r"(?:[A-Z][a-z]{1,15} |simplified |traditional )?"
    r"(?:[A-Z][a-z]{1,15}(?:ese|ian|an|ish|ic|ali|abi|ati|athi)|French|Greek|Dutch|Czech|Hebrew|Hindi|Urdu|Thai|Tamil"
    r"|Telugu|Latin|Welsh|Sanskrit|Malayalam|Kannada|Khmer|Hangul|Hanja|[Pp]inyin|[Rr]omani[sz]ed|Hepburn|IPA|US|UK)"
)
_GLOSS = re.compile(
    rf"""(?<=[(;,])\ ?(?:(?:(?-x:{_LANGUAGE})(?:\ pronunciation)?:|pronounced|[Pp]ronunciation:?|lit\.)
        (?:(?!\b(?:born|died|née)\b)[^();,\d]){{1,100}}(?=[();,]|born|died|née|\d)(?=[^()]{{0,300}}[()]))
    | \ ?/(?=[^/\s]{{0,40}}{_PHONETIC})[^/()]{{1,80}}/(?:\ [a-zA-Zə]{{1,12}}(?:-[a-zA-Zə]{{1,12}}){{1,6}}(?=[;)]))?
    | \ ?\[(?=[^\[\]]{{0,80}}{_PHONETIC})[^\[\]]{{1,100}}\]
    | \ ?\(\ ?listen\ ?\) | \ ?ⓘ""",
    re.VERBOSE,
)
_EMPTY_BRACKETS = re.compile(r" ?\([ ;,:]{0,20}\)|(?<=\()[ ;,:]+|(?<![ ;,])[ ;,]{1,20}(?=\))")

_CREDIT = re.compile(
    r"""(?:^|(?<=[.!?"]\ ))(?:File\ )?(?:Image|Photo|Photograph|Picture|Illustration|Credit|Video)s?
        (?:\ (?:credit|source)s?)?(?::|\ by\ |\ courtesy\ ).{0,120}$
    | \ ?\((?:[A-Z]\w{1,10}\ )?(?:Image|Photo|Photograph|Credit)(?:\ credit)?(?::|/|\ by\ |\ courtesy\ )[^()]{0,120}\)
    | \ ?\([^()]{0,80}(?:/|via\ )\ ?(?:Getty\ Images|Reuters|AFP|AP|EPA|Shutterstock)\)
    | (?:^|(?<=[.!?"]\ ))(?:REUTERS/[^.]{1,60}|[^.]{1,60}/Getty\ Images)\.?$
    | (?:^|(?<=[.!?"]\ ))\((?:Reporting|Writing|Editing)\ by\ [^()]{1,300}\)""",
    re.VERBOSE,
)
_PLACE = r"[A-Z][A-Z.' /-]{2,40}(?:, [A-Z][\w. ]{1,20}){0,2}(?:, \d{4})?"
_DATELINE = re.compile(
    rf"""^(?:(?-x:{_PLACE})\ ?(?:--)?(?:\([A-Z][\w ]{{1,20}}\)|/[A-Z]\w{{1,20}}/)\ ?(?:--?|[–—:])
        | (?-x:{_PLACE})\ ?(?:--|[–—]|\ -\ )
        | (?:[A-Z][\w., ]{{2,40}})?\((?:Reuters|AP|AFP|UPI|CNN|Bloomberg|Xinhua|PTI)\)\ ?(?:--?|[–—:])?
    )\ ?(?=["A-Z\d])""",
    re.VERBOSE,
)
_MARKER = re.compile(rf"^(?:#{{1,6}} |{MARKER.pattern})")
_QUOTED_LINE = re.compile(rf"(?<=[{BREAKS}]){QUOTE_MARKS}")

_MISSING_SPACE = re.compile(
    r"""(?<=\S)(?=\(\ )
    | (?<=[a-z]{2}[.!?]|[a-z][A-Z]\.|\d\d\.|.[)"]\.|[A-Z]{2}\.|[a-z]\.")
      (?=[A-Z][a-z]{1,30}(?![\w/@]|\.\w)|[AI]\ )(?!(?:Com|Net|Org|Js|Io)\b)""",
    re.VERBOSE,
)
_STRAY_SPACE = re.compile(
    r"(?<=[(\[]) | (?=[)\],;]|\.(?: |$)|'s\b)|(?<=\w-) (?!(?:and|or|to|und)\b)(?=\w)|(?<=\b[dlO]') (?=[A-Z])|^ | $"
)
_QUOTE = re.compile('"')


class Reader:
    """Makes the reading views of one document's passages."""

    def __init__(self, text: str, given: Ranges) -> None:
        self._text, self._given = text, given

    def view(self, start: int, end: int) -> View:
        view = View(self._text, start, end, self._given)
        view.replace(_QUOTED_LINE, "")
        view.replace(_INVISIBLE, "")
        view.replace(_NOT_TEXT, " ")
        view.replace(_BACKTICK, "'")
        if not view.text.isascii():
            view.replace(_LOOKALIKE, lambda found: _LETTERS.get(found[0]) or unicodedata.normalize("NFKC", found[0]))
            view.replace(_ACCENTED, lambda found: unicodedata.normalize("NFC", found[0]))
        view.edit(self._rejoined(view.text))
        view.replace(_SPACES, " ")
        view.remove(_LINK)
        view.remove(_CITATION)
        view.edit(edit for found in _INSERTION.finditer(view.text) for edit in _without_brackets(found))
        view.replace(_MISSING_SPACE, " ")
        view.edit(_misplaced_quotes(view.text))
        view.replace(_STRAY_SPACE, "")
        for clutter in (_GLOSS, _EMPTY_BRACKETS, _MARKER, _DATELINE, _CREDIT):
            view.remove(clutter)
        view.replace(_SPACES, " ")
        return view

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(found[0].lower() for found in _WORD.finditer(self._text))

    def _rejoined(self, text: str) -> Iterator[Edit]:
        for found in _BROKEN_WORD.finditer(text):
            before = _WORD_BEFORE.search(text[max(0, found.start() - 40) : found.start()])
            if before and found[1] not in ("and", "or"):
                yield found.start() + self._keeps_hyphen(before[0], found[1]), found.end(), ""

    def _keeps_hyphen(self, left: str, right: str) -> bool:
        """Whether a hyphen at the end of a line belongs to the word. The document's own spelling decides first."""
        in_compound, left = left.startswith("-"), left.lstrip("-")
        if f"{left}-{right}".lower() in self._spellings:
            return True
        if (left + right).lower() in self._spellings or right in _SUFFIXES:
            return False
        if left.isupper() and right.isupper():
            return len(left) < 3
        return (
            not (right[0].islower() and left[-1].islower())
            or left.lower() in _HYPHENATED_STARTS
            or right in _HYPHENATED_ENDS
            or (right in ROLES and (left.lower() in ("co", "ex") or left in ROLES))
            or (in_compound and left in ("in", "of", "the", "to", "and"))
        )


def _without_brackets(found: re.Match[str]) -> list[Edit]:
    return [(found.start(), found.start() + 1, ""), (found.end() - 1, found.end(), "")]


def _misplaced_quotes(text: str) -> Iterator[Edit]:
    """Mend an opening quote that clings to the word before it, as in: the film" Up"."""
    is_open = False
    for found in _QUOTE.finditer(text):
        at = found.start()
        before, after = text[at - 1 : at], text[at + 1 : at + 3]
        if not is_open and before.strip() and before not in ".!?" and after[:1] == " " and after[1:].isalnum():
            yield at, at, " "
            yield at + 1, at + 2, ""
        is_open = not is_open or (before == " " and after[:1].isalnum())
