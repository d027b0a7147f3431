"""Joins names that a document declares to be the same: acronyms, translations and "also known as"."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import GPE, GROUPS, ORG, PERSON, PLACES, realm
from kbbuilder.english.spelling import abbreviates, core_of, initials_of, is_acronym, legal_form, words_of
from kbbuilder.text.linking.clues import defines
from kbbuilder.text.linking.discourse import MAX_CLIMB, Line, Referent, Spot
from kbbuilder.text.linking.keys import name_key

_HOW = r"(?:also|or|and|now|then|later|often|sometimes|simply|just|more|most|better|best|otherwise|is|was|\w+ly)"
_CUES = (
    rf"(?:known|referred to|credited|written|trading|doing business)(?: {_HOW})* as",
    r"known by (?:his|her|its|the) (?:\w+ )?\w*name",
    r"(?:styli[sz]ed|styled|abbreviated|shortened|spelled|spelt|romani[sz]ed)(?: as| to)?",
    r"called|nicknamed|renamed|aka|a\.k\.a\.?|alias|n[ée]e?|(?:pen|stage|birth|full|real) name",
    r"now|formerly|officially|originally|literally|lit\.?|or simply",
)
_CUE = re.compile(rf"(?:{_HOW} )*(?:{'|'.join(_CUES)})(?: {_HOW})*")
_PUNCTUATION = frozenset({"(", ")", ",", ";", ":", '"', "“", "”", "'", "‘", "’", "the"})
_LANGUAGE = re.compile(
    r"\w+(?:ish|ese|[^m]an|ic|li|bi|hi|di|gu)"
    r"|german|french|dutch|czech|welsh|greek|latin|thai|urdu|tamil|hebrew|pinyin"
)
_PREFERRED = frozenset({"better", "best", "professionally", "now", "renamed"})
_PEOPLE_ENDING = re.compile(r"(?<=\w{3})(?:[aeiou]*an|ese|i)$")
_MAX_GAP = 60


def join_aliases(lines: Sequence[Line]) -> None:
    for line in lines:
        names = [spot for spot in line.names if spot.mention.type not in GROUPS or spot.dep == "appos"]
        aliases: set[Spot] = set()
        for at, spot in enumerate(names):
            for earlier in reversed(names[max(0, at - MAX_CLIMB // 2) : at]):
                if _declares(earlier, spot, earlier in aliases) and _join(earlier, spot):
                    aliases.add(spot)
                    break


def join_acronyms(referents: Sequence[Referent]) -> None:
    """An acronym that nothing defines stands for the one name in the document that has those initials."""
    spelt_out: dict[str, list[Referent]] = defaultdict(list)
    for referent in referents:
        if referent.spots and referent.type not in GROUPS:
            for letters in initials_of(core_of(referent.name)) | initials_of(words_of(referent.name)):
                if len(letters) > 2 or referent.type != PERSON:
                    spelt_out[letters].append(referent)
    for referent in referents:
        if (
            referent.spots
            and is_acronym(referent.name)
            and not referent.given
            and not well_known.look_up(referent.name)
        ):
            hosts = spelt_out.get("".join(words_of(referent.name)), [])
            if len(hosts) == 1 and hosts[0] is not referent and hosts[0].spots:
                hosts[0].absorb(referent)


def join_adjectives(referents: Sequence[Referent]) -> None:
    """An adjective stands for the one place or party of its document that it comes from: Iowan, Liberals."""
    hosts: dict[tuple[str, str], list[Referent]] = defaultdict(list)
    for referent in (each for each in referents if each.spots):
        words = core_of(referent.name)
        if referent.type in (GPE, "LOC"):
            hosts["place", " ".join(words).rstrip("aeiouy")].append(referent)
        elif referent.type == ORG and "party" in words[1:]:
            hosts["party", " ".join(words[: words.index("party", 1)])].append(referent)
    for referent in (each for each in referents if each.spots and each.type in ("NORP", ORG) and not each.given):
        word = name_key(referent.name, "NORP")
        found = hosts["party", word]
        if not found and referent.type != ORG and (ending := _PEOPLE_ENDING.search(word)):
            found = hosts["place", word[: ending.start()]]
        referent.stands_for = found[0] if len(found) == 1 else None


def _declares(first: Spot, second: Spot, first_is_alias: bool) -> bool:
    line = first.line
    tokens = range(first.mention.stop, second.mention.first)
    if not 0 < len(tokens) <= _MAX_GAP:
        return False
    outer, inner = line.depths[first.mention.first], line.depths[second.mention.first]
    gap = [line.word(token) for token in tokens if line.depths[token] <= inner]
    if inner < outer or not gap:
        return False
    if inner > outer:
        if gap[0] != "(" and gap[:2] not in (['"', "("], ["”", "("]):
            return False
        gap = gap[max((at for at, word in enumerate(gap) if word == ";"), default=0) :]
    words = [word for word in gap if word not in _PUNCTUATION]
    phrase = " ".join(words)
    if not words and inner > outer and line.word(second.mention.stop) in (")", ";", ",", '"', "”"):
        is_translation = _is_headword(first) and not _is_person(first) and gap[-1] in ('"', "“")
        return is_translation or _stands_for(second, first) or _stands_for(first, second)
    if phrase == "or":
        is_clipped = gap[0] == "," and second.core == first.core[: len(second.core)] and not legal_form(second.form)
        is_clipped = is_clipped and second.referent is not None and core_of(second.referent.name) == second.core
        return first_is_alias or is_clipped or _stands_for(second, first) or _is_headword(first)
    if inner > outer and ":" in gap[-2:] and 0 < len(words) <= 2:
        return _LANGUAGE.fullmatch(words[-1]) is not None
    if phrase == "born":
        return _is_person(first) and len(second.core) > 1 and (_is_person(second) or second.chance("person") > 0.1)
    if len(words) > 8 or not _CUE.fullmatch(phrase):
        return False
    is_active = first.dep == "nsubj" and gap[0] not in ("(", ",", "is", "was", '"', "”")
    if is_active or gap[0] == "now" or any(token in line.covering for token in tokens if line.depths[token] == inner):
        # "Davis called Marsh"; "Lost, Alias, Fringe".
        return False
    # After "a firm in Leeds, known as", the nearest name is not the one meant.
    is_oblique = (
        first.dep == "pobj" and inner == outer and first.before in ("in", "of", "at", "on", "from", "by", "with", ",")
    )
    return not is_oblique and line.word(second.mention.stop) not in ("'s", "’s") and second.dep != "compound"


def _is_headword(spot: Spot) -> bool:
    """Whether it opens the document and is defined there, as in an encyclopedia."""
    return spot.line.number == 0 and spot.mention.first <= 1 and defines(spot)


def _is_person(spot: Spot) -> bool:
    return spot.referent is not None and spot.referent.type == PERSON


def _stands_for(short: Spot, long: Spot) -> bool:
    if not is_acronym(short.mention.text) or (_is_person(long) and well_known.container(short.mention.text)):
        return False
    letters, words = "".join(words_of(short.mention.text)), words_of(long.mention.text)
    if abbreviates(letters, words):
        return True
    # Initials of the name in another language: Workers' Party of Kurdistan (PKK).
    shared = len(set(letters).intersection(word[0] for word in words))
    is_similar = len(letters) > 2 and 2 < len(words) <= len(letters) + 2 and shared >= 2
    return is_similar and not _is_person(long) and not well_known.look_up(short.mention.text)


def _join(first: Spot, second: Spot) -> bool:
    main, other = first.referent, second.referent
    if main is None or other is None or (main.given and other.given):
        return main is other
    if main is other:
        return True
    if (
        main.is_surely_typed
        and other.is_surely_typed
        and realm(main.type) != realm(other.type)
        and "person" in map(realm, (main.type, other.type))
    ):
        return False
    is_short = is_acronym(second.mention.text)
    entry = None if is_short else well_known.look_up(other.name)
    if entry and entry.rank != "body" and (entry.rank != "city" or main.type not in PLACES):
        # "The Russian Empire (now Belarus)" says where a place lies, and gives no other name for it.
        return False
    if is_acronym(main.name) and not is_short and _stands_for(first, second):
        main, other = other, main
    cue = first.line.lower[max(first.mention.stop, second.mention.first - 6) : second.mention.first]
    if entry or (not _PREFERRED.isdisjoint(cue) and len(second.core) > 1):
        main.name = other.name
    main.absorb(other)
    return True
