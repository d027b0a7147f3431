"""Reduces a name to the words that identify it, so that its spellings compare equal."""

import re
from functools import lru_cache

from kbbuilder.english.name_lexicon import CONNECTIVES, HEADS, LEGAL_FORMS, PARTICLES
from kbbuilder.records.folding import folded

MAX_NAME = 200

_POSSESSIVE = re.compile(r" ?['’]s$")
_DOTTED = re.compile(r"\b(?:[^\W\d]\.){1,}[^\W\d]\b\.?")
_APOSTROPHE = re.compile(r"(?<=\w)['’ʼʿʾ](?=\w)")
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0dff\u0e31-\u0e4e\u3099\u309a])+(?:[+#]+(?!\w))?")
_NICKNAME = re.compile(r"""(?<=\w)\.? ?(?:["“(]| ['‘]) ?([^"“”()'‘’]{1,30}?) ?["”)'’] ?(?=\w)""")
_VARIANTS = {"organisation": "organization", "centre": "center", "saint": "st", "mount": "mt", "bros": "brothers"}
_SHORT_FORMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd"}
_NEEDS_ITS_FORM = CONNECTIVES | {"east", "west", "national", "general", "international"}


def tidy(name: str) -> str:
    """The name as it is shown: on one line and of bounded length."""
    name = " ".join(name.split())
    return name if len(name) <= MAX_NAME else name[: MAX_NAME - 1] + "…"


@lru_cache(maxsize=65536)
def words_of(name: str) -> tuple[str, ...]:
    """Its words without case, accents, punctuation or a leading article.

    >>> words_of("The U.S. Steel & Wire Co."), words_of("Émile O’Neil"), words_of("C++")
    (('us', 'steel', 'and', 'wire', 'co'), ('emile', 'oneil'), ('c++',))
    """
    plain = _DOTTED.sub(lambda found: found[0].replace(".", "") + " ", _POSSESSIVE.sub("", folded(name)))
    words = [_VARIANTS.get(word, word) for word in _WORD.findall(_APOSTROPHE.sub("", plain))]
    return tuple(words[1:] if len(words) > 1 and words[0] == "the" else words) or ("".join(name.split()),)


def without_legal_form(words: tuple[str, ...]) -> tuple[str, ...]:
    """
    >>> without_legal_form(("acme", "and", "co", "ltd")), without_legal_form(("national", "corporation"))
    (('acme',), ('national', 'corporation'))
    """
    stop = len(words)
    while stop > 1 and (words[stop - 1] in LEGAL_FORMS or (words[stop - 1] == "and" and stop < len(words))):
        stop -= 1
    return words if stop == 1 and words[0] in _NEEDS_ITS_FORM else words[:stop]


@lru_cache(maxsize=16384)
def legal_form(name: str) -> str:
    """What tells a company from others that have its `core_of`.

    >>> [legal_form(name) for name in ("Acme Incorporated", "Acme (UK) Co., Ltd.", "Acme & Co.")]
    ['inc', 'uk ltd', '']
    """
    words, core = words_of(name), core_of(name)
    rest = [word for word in words if word not in (*core, "and", "co", "company")] if words[-1] != core[-1] else []
    return " ".join(_SHORT_FORMS.get(word, word) for word in rest)


def split_nickname(name: str) -> tuple[str, str | None]:
    """
    >>> split_nickname('Margit "Gitta" Holm')
    ('Margit Holm', 'Gitta')
    """
    found = _NICKNAME.search(name)
    return (f"{name[: found.start()]} {name[found.end() :]}", found[1]) if found else (name, None)


@lru_cache(maxsize=65536)
def core_of(name: str) -> tuple[str, ...]:
    """The words of a name that every full form of it shares.

    >>> core_of("ACME Incorporated") == core_of("Acme, Inc."), core_of("J.R. Hale") == core_of("J. R. Hale")
    (True, True)
    """
    name = re.sub(r"\b([A-Z])\. (?=[A-Z]\.)", r"\1.", split_nickname(name)[0])
    return without_legal_form(words_of(name))


def head_of(words: tuple[str, ...]) -> str:
    """The word that says what a name is of: "university" in "University of Leeds" and in "Leeds University"."""
    before = next((words[at - 1] for at in range(1, len(words)) if words[at] in ("of", "for")), None)
    return before if before in HEADS else words[-1] if before is None or words[-1] in HEADS else before


def is_acronym(name: str) -> bool:
    letters = name.removeprefix("the ").removeprefix("The ").replace(".", "")
    capitals = sum(letter.isupper() for letter in letters)
    return 2 <= len(letters) <= 10 and " " not in letters and capitals >= 2 and capitals * 2 > len(letters)


def initials_of(words: tuple[str, ...]) -> set[str]:
    """The acronyms that these words could have.

    >>> sorted(initials_of(("bank", "of", "england")))
    ['be', 'boe']
    """
    main = [word for word in words if word not in CONNECTIVES and word not in PARTICLES]
    return {"".join(word[0] for word in chosen) for chosen in (words, main)} if len(main) > 1 else set()


def abbreviates(short: str, words: tuple[str, ...]) -> bool:
    """Whether the letters of `short` start the long form and occur in it in order (Schwartz and Hearst, 2003)."""
    long = "".join(words)
    letters = iter(long)
    return len(short) < len(long) and short[:1] == long[:1] and all(letter in letters for letter in short)


def singular(word: str) -> str:
    """
    >>> [singular(word) for word in ("models", "studies", "classes", "analysis", "women", "physics")]
    ['model', 'study', 'class', 'analysis', 'woman', 'physics']
    """
    if word in _IRREGULAR or len(word) < 4 or word.endswith(("ss", "us", "is", "ics")):
        return _IRREGULAR.get(word, word)
    for plural, ending in _ENDINGS:
        if word.endswith(plural):
            return word.removesuffix(plural) + ending
    return word


_IRREGULAR = {
    **{word: word for word in ("series", "species", "news", "bias", "lens", "specimen", "abdomen", "regimen")},
    **{f"{word}s": word for word in ("movie", "cache", "topic", "metric", "critic", "academic", "heuristic")},
    "analyses": "analysis",
    "hypotheses": "hypothesis",
    "corpora": "corpus",
    "criteria": "criterion",
    "matrices": "matrix",
    "indices": "index",
    "children": "child",
    "wives": "wife",
}
_ENDINGS = (("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("men", "man"), ("s", ""))
