"""Finds all the rules that match a sentence. Only those whose rarest word is in it are tried."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kbbuilder.config import Relation
from kbbuilder.extractors.patterns.mending import mended
from kbbuilder.extractors.patterns.rules import GraphRule, Pair, Rule, WordRule, precision_of
from kbbuilder.extractors.patterns.structure import Structure
from kbbuilder.extractors.patterns.tree import spelling

_ANY_MENTION = "{}"


class Matcher:
    def __init__(self, relations: Mapping[str, Relation], rules: Sequence[Rule]) -> None:
        self._relations = relations
        self._graph_rules: dict[str, list[GraphRule]] = defaultdict(list)
        self._word_rules: dict[str, list[WordRule]] = defaultdict(list)
        for rule in rules:
            if isinstance(rule, GraphRule):
                anchor = rule.nodes[rule.anchor]
                for key in anchor.keys or [f"{{{kind}}}" for kind in anchor.types] or [_ANY_MENTION]:
                    self._graph_rules[key].append(rule)
            else:
                # Long words are rare words.
                rarest = max((node.keys for node in rule.nodes), key=lambda keys: min(map(len, keys), default=0))
                for key in rarest or [_ANY_MENTION]:
                    self._word_rules[key].append(rule)

    def matches(self, structure: Structure) -> dict[Pair, dict[str, Rule]]:
        """For each head and tail, the surest rule of each relation that fits their types."""
        structure = mended(structure)
        found: dict[Pair, dict[str, Rule]] = defaultdict(dict)
        for rule, start in self._candidates(structure):
            relation = self._relations[rule.relation]
            for head, tail in rule.pairs(structure, start):
                if relation.accepts(head.type, tail.type):
                    rules = found[head, tail]
                    rules[rule.relation] = max(rules.get(rule.relation, rule), rule, key=precision_of)
        return dict(found)

    def _candidates(self, structure: Structure) -> Iterator[tuple[Rule, int]]:
        for node in structure.nodes:
            keys = list(structure.keys.get(node, ()))
            for mention in structure.mentions.get(node, ()):
                keys += [_ANY_MENTION, *(f"{{{kind}}}" for kind in structure.kinds[mention])]
            tried = {id(rule): rule for key in keys for rule in self._graph_rules.get(key, ())}
            yield from ((rule, node) for rule in tried.values())
        spelt = [f"={spelling(word)}" for word in structure.sentence.words]
        present = dict.fromkeys([_ANY_MENTION, *structure.lemmas, *spelt])
        for rule in {id(rule): rule for key in present for rule in self._word_rules.get(key, ())}.values():
            if all(not node.keys or any(key in present for key in node.keys) for node in rule.nodes):
                starts = structure.opening if rule.nodes[0].slot else range(len(spelt))
                yield from ((rule, start) for start in starts)


def phrase_of(rule: Rule, structure: Structure) -> str:
    """A rule's pattern for people to read: of each choice of words, the one that the sentence has."""
    present = {*structure.lemmas, *map(spelling, structure.sentence.words)}
    text = ""
    for place, term in enumerate(rule.wording.terms):
        if term.slot:
            shown = f"{{{'|'.join(term.types) if term.slot == 'other' else term.slot}}}"
        elif term.is_gap:
            shown = "..."
        else:
            shown = next((word for word in term.words if spelling(word) in present), term.words[0])
        if place and rule.wording.links:
            labels, down = rule.wording.links[place - 1]
            text += f" {'|'.join(labels)}>" if down else f" <{'|'.join(labels)}"
        text += f" {shown}" if term.spaced else shown
    return text.strip()
