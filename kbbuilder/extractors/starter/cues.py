"""Words that hint at a relation. The model learns one weight for a whole group, so rare members count too."""

from collections.abc import Iterator
from itertools import pairwise

from kbbuilder.extractors.patterns.structure import Structure
from kbbuilder.records import Mention

_GROUPS = {
    "owning": "own owner subsidiary acquire acquisition buy purchase takeover division unit brand sell affiliate"
    " imprint arm merge holding",
    "founding": "found founder cofounder founding establish establishment form create start launch incorporate"
    " inception open begin organize organise charter creator",
    "seat": "base headquarter headquarters headquartered locate office situate",
    "chief executive": "ceo chief executive",
    "employment": "work join employ employee hire serve career staff board member fellow faculty teach position role"
    " appoint retire resign sign play partner head lead manage",
    "study": "graduate study degree attend educate education alumnus alumna alumni student enrol enroll earn phd ph.d."
    " doctorate bachelor master mba diploma major b.a. b.s. m.a. m.s. ba bs train scholarship graduation",
    "politics": "party politician elect election candidate senator mp congressman parliament represent nominee",
    "birth": "bear birth native birthplace originally hail hometown",
    "death": "die death pass kill assassinate murder execute dead",
    "home": "live reside resident residence home move relocate settle emigrate immigrate grow raise return stay spend",
    "citizenship": "citizen citizenship national nationality passport",
    "marriage": "wife husband marry married marriage spouse wed widow widower divorce wedding",
    "offspring": "son daughter child kid",
    "parents": "father mother parent dad mom",
    "other kin": "brother sister sibling cousin nephew niece uncle aunt grandson granddaughter grandfather grandmother"
    " son-in-law daughter-in-law father-in-law mother-in-law brother-in-law friend",
    "speech": "say tell announce state report accuse criticize criticise ask urge meet visit call thank",
}
_CUES = {word: group for group, words in _GROUPS.items() for word in words.split()}
_MAX_BETWEEN = 20
_NEAR = 4


def cue_features(structure: Structure, head: Mention, tail: Mention) -> Iterator[str]:
    def groups(tokens: range | list[int]) -> list[str]:
        return [group for token in tokens if (group := _CUES.get(structure.keys.get(token, ("",))[0]))]

    route = structure.route(head, tail) or ()
    for (label, down, node), (next_label, next_down, _) in pairwise(route):
        for group in groups([node]):
            yield f"{group} on the path"
            yield f"{group} on a path of {len(route)}"
            yield f"{group} between {label}{'>' if down else '<'} and {next_label}{'>' if next_down else '<'}"
    for slot, mention in (("H", head), ("T", tail)):
        for label, down, node in structure.steps.get(structure.node[mention.root], ()):
            yield from (f"{slot} <{label} a word of {group}" for group in groups([node]) if not down)
        yield from (f"{group} just before {slot}" for group in groups(range(mention.first - _NEAR, mention.first)))
    first, second = sorted((head, tail), key=lambda mention: mention.first)
    order = "H..T" if first is head else "T..H"
    between = groups(range(max(first.stop, second.first - _MAX_BETWEEN), second.first))
    yield from (f"{order} has a word of {group}" for group in between)
    up, down_tokens = structure.sentence.path(head.root, tail.root)
    in_tree = groups(up + down_tokens)
    yield from (f"tree has a word of {group}" for group in in_tree)
    if not in_tree and not between:
        yield "no cue"
