"""The grammar of a short question or statement about one thing, read from its function words alone.

A phrase is a list of words in lower case, in which `IT` stands for that thing and `OTHER` for any other name. No word
that could name a relation is known here.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from kbbuilder.records.wording import word_set

IT, OTHER = "{it}", "{other}"
WORD = re.compile(r"\{\w+\}|['’]s\b|(?<=s)['’](?!\w)|(?:[^\W\d_]\.){2,}|[^\W_]+(?:(?:[&.]|['’](?!s\b))[^\W_]+)*[+#]*")

ASKING = word_set("who whom whose what which where when how why")
PREPOSITIONS = word_set("of by in on at to for from with into as about against under between during through since")
ARTICLES = word_set("the a an")
EXCEPTING = word_set("before after besides except than")
_PAST = word_set("former formerly previous previously once ex before")
_BE = word_set("is are was were be been being am")
_AUXILIARIES = _BE | word_set("do does did has have had can could will would may might should get got")
FUNCTION_WORDS = (ASKING | PREPOSITIONS | ARTICLES | EXCEPTING | _PAST | _AUXILIARIES) | word_set(
    """'s and or but if that this these those there it its he she his her him they their them i me we us you my our your
    both all any some each other also not so much many please tell show give list name names named called know
    current currently now today still ever exactly"""
)
_NARROWING = (PREPOSITIONS - {"about"}) | (ASKING - {"who", "what"}) | word_set("does did has have had")
_PARTICIPLES = word_set(
    "born made built held led run sold bought won written sung set paid taught known given taken shown found"
)
_ORDERING = word_set("first last earlier later earliest latest recently older younger oldest youngest")
_MOST_WORDS_IN_A_STEP = 3

Side = Literal["subject", "object", "oblique"]


class Cue(NamedTuple):
    """A word that may name a relation."""

    word: str
    side: Side | None
    """What `IT` is to it: the object in "owns IT", "IT is owned" and "IT's owner", and oblique in "works for IT"."""
    is_fronted: bool = False
    """It says what is asked for, as "party" does in "Which party is IT in?"."""


def words_in(text: str) -> list[str]:
    """
    >>> words_in("Who’s Jones' U.S. co-founder at AT&T?")
    ['who', 'is', 'jones', "'s", 'u.s.', 'co', 'founder', 'at', 'at&t']
    """
    words = ["'s" if word[0] in "'’" else word.lower() for word in WORD.findall(text)]
    return ["is" if word == "'s" and words[at - 1] in ASKING else word for at, word in enumerate(words)]


def is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word not in (IT, OTHER) and not word.isdigit()


def is_open(phrase: Sequence[str]) -> bool:
    """It asks for whatever is known of `IT`: "Who is IT?", "Tell me about IT"."""
    return all(word in FUNCTION_WORDS - _NARROWING or word == IT for word in phrase)


def is_unreal(phrase: Sequence[str]) -> bool:
    """It asks for what is not so, or not yet."""
    return any(word in ("not", "never", "will") or word.endswith(("n't", "n’t")) for word in phrase)


def is_of_the_past(phrase: Sequence[str]) -> bool:
    return bool(_PAST.intersection(phrase)) or ("used", "to") in pairwise(phrase)


def asking_word(phrase: Sequence[str]) -> str | None:
    return next((word for word in phrase if word in ASKING), None)


def cues_in(phrase: Sequence[str]) -> list[Cue]:
    """A phrase with no verb but "be" has its preposition, or else "is", as a cue.

    >>> [[cue[:2] for cue in cues_in(each.split())] for each in ("who owns {it}", "who is {it} owned by")]
    [[('owns', 'object')], [('owned', 'object')]]
    >>> [[cue[:2] for cue in cues_in(each.split())] for each in ("what does {it} own", "which towns are in {it}")]
    [[('own', 'subject')], [('towns', None), ('in', 'object')]]
    """
    it, fronted = phrase.index(IT), _fronted(phrase)
    cues = [
        Cue(word, "subject" if "whose" in phrase else None, True) if at in fronted else Cue(word, _side(phrase, at, it))
        for at, word in enumerate(phrase)
        if (is_content(word) or (word == "do" and at > it) or list(phrase[at:]) == ["as"])
        and list(phrase[at : at + 2]) != ["used", "to"]
    ]
    if all(cue.is_fronted for cue in cues):
        links = (at for at, word in enumerate(phrase) if word in PREPOSITIONS and at not in fronted)
        link = next(links, None)
        if link is not None:
            cues.append(Cue(phrase[link], "object" if 0 < link < it else "subject"))
        elif _BE.intersection(phrase) or len(phrase) == 1:
            is_a_class = {"a", "an"}.intersection(phrase[it - 1 : it])
            cues.append(Cue("in" if "where" in phrase else "is", "object" if is_a_class else "subject"))
    return cues


def circumstance_in(statement: Sequence[str]) -> str | None:
    """The preposition that makes `OTHER` a place or a time, which "who" does not ask for without it."""
    return next((word for word, after in pairwise(statement) if after == OTHER and word in ("in", "on")), None)


def _fronted(phrase: Sequence[str]) -> range:
    """The nouns after "which". If no auxiliary follows them, the last word of the run is the verb."""
    start = next((at + 1 for at, word in enumerate(phrase) if word in ("which", "what", "whose", "many")), None)
    if start is None:
        return range(0)
    stop = start
    while stop < len(phrase) and (is_content(phrase[stop]) or (phrase[stop] == "of" and stop == start + 1)):
        stop += 1
    return range(start, stop if stop == len(phrase) or phrase[stop] in _AUXILIARIES else min(start + 1, stop - 1))


def _side(phrase: Sequence[str], at: int, it: int) -> Side:
    if at < it:
        link = next((word for word in reversed(phrase[at:it]) if word in PREPOSITIONS), "of")
        return "subject" if link == "by" else "object" if link == "of" else "oblique"
    run = [*takewhile(is_content, phrase[it + 1 :])]
    if any(map(_is_participle, (phrase[at], *run[:1]))) and (_BE.intersection(phrase[:at]) or "by" in phrase[at:]):
        return "object"
    is_compound = it + len(run) + 1 == len(phrase) and "the" in phrase[it - 1 : it] and _BE.intersection(phrase)
    return "object" if phrase[it + 1] == "'s" or is_compound else "subject"


def _is_participle(word: str) -> bool:
    return word.endswith("ed") or word in _PARTICIPLES


def as_question_of_date(choice: Sequence[str]) -> list[str] | None:
    """What must be asked of each of the things that `IT` stands for, if the choice between them is by time.

    >>> " ".join(as_question_of_date("which firm has the owner born later {it}".split()))
    'when was the owner of {it} born'
    """
    if not _ORDERING.intersection(choice):
        return None
    fronted = _fronted(choice)[:1]
    words = [word for at, word in enumerate(choice) if is_content(word) and at not in fronted and word not in _ORDERING]
    words = [word for word in words if word != "more"]
    if not words or any(word.startswith(("old", "young")) for word in _ORDERING.intersection(choice)):
        words.append("old")
    is_nested = len(words) > 1 and {"has", "have", "whose", "'s"}.intersection(choice)
    return ["when", "was", "the", words[0], "of", IT, *words[1:]] if is_nested else ["when", "did", IT, *words]


def nestings(phrase: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The ways to read it in two steps: a description that holds `IT`, and the phrase with `IT` in its place.

    >>> [tuple(map(" ".join, each)) for each in nestings("when did the maker of {it} close".split())]
    [('maker of {it}', 'when did the {it} close'), ('maker of {it} close', 'when did the {it}')]
    >>> [tuple(map(" ".join, each)) for each in nestings("who is the head of {it} 's parent firm".split())]
    [("{it} 's parent firm", 'who is the head of {it}')]
    """
    it = phrase.index(IT)
    starts = [at for at in range(1, it) if phrase[at - 1] in ARTICLES and is_content(phrase[at])][-2:]
    stops = [at + 1 for at in range(it, len(phrase)) if is_content(phrase[at])][:_MOST_WORDS_IN_A_STEP]
    if not {"do", "does", "did"}.intersection(phrase):
        stops = [at for at in stops if not any(is_content(w) and not _is_participle(w) for w in phrase[at : at + 1])]
    is_owner = "'s" in phrase[it + 1 : it + 2]
    spans = [] if is_owner else [(start, stop) for start in starts for stop in (it + 1, *stops)]
    if is_owner or "the" in phrase[it - 1 : it]:
        spans += [(it, stop) for stop in stops]
    for start, stop in spans:
        inner = [IT, "'s", *phrase[it + 1 + is_owner : stop]] if start == it else [*phrase[start:stop]]
        yield inner, [*phrase[:start], IT, *phrase[stop:]]
