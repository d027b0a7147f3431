"""Labels an arc from its votes. The rules here hold whichever extractor voted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kbbuilder.config import Config, Relation
from kbbuilder.facts.assertion import mood_of
from kbbuilder.facts.combine import Combiner, pooled
from kbbuilder.facts.lifespan import LIFE_EVENTS, is_no_lifespan
from kbbuilder.facts.mood import Mood
from kbbuilder.facts.ownership import OWNERSHIP, is_no_ownership, is_sale
from kbbuilder.facts.parties import without_party_as_employer
from kbbuilder.facts.places import WHEREABOUTS, WIDER_PLACE, is_wider_place
from kbbuilder.facts.statement import Statement
from kbbuilder.facts.tenure import has_ended
from kbbuilder.facts.titles import LEADERSHIP, is_chief_executive, title_in
from kbbuilder.records import MIN_SCORE, Arc, Label, Via, Vote, digest

_RULES_VERSION = 3
_SETTINGS = {"head", "tail", "symmetric", "permanent", "keep_title", "hypothetical", "patterns"}
_VETOES = {OWNERSHIP: is_no_ownership, LEADERSHIP: is_chief_executive} | dict.fromkeys(LIFE_EVENTS, is_no_lifespan)


class Labeller:
    def __init__(self, config: Config, weights: Path | None = None) -> None:
        """`weights` is the folder of the trained weights of the votes, if there are any."""
        self._combiner = Combiner(config, weights)
        self._relations = config.relations
        self._whereabouts = WHEREABOUTS if config.builtin_relations else ()
        settings = {name: relation.model_dump(include=_SETTINGS) for name, relation in config.relations.items()}
        self.version = digest(_RULES_VERSION, settings, self._whereabouts, self._combiner.version)
        """Changes with anything but the votes that the labels depend on."""

    def label(self, arc: Arc, votes: Mapping[str, Sequence[Vote]]) -> list[Label]:
        """The arc's labels, by relation and direction. `votes` are this arc's, by extractor."""
        ballots = self.ballots(arc, votes)
        if not ballots:
            return []
        statement = Statement(arc)
        mood = mood_of(statement)
        labels = []
        for (name, inverse), cast in sorted(ballots.items()):
            relation = self._relations[name]
            if not _counts(mood, relation) or (name in _VETOES and _VETOES[name](statement)):
                continue
            confidence, inferred = self._combiner.combine(name, cast)
            if name in self._whereabouts and is_wider_place(statement, arc.arguments(inverse)[1]):
                confidence *= WIDER_PLACE
            if confidence < MIN_SCORE:
                continue
            if inferred:
                labels.append(Label(arc.kb_id, name, inverse, confidence, inferred=True))
                continue
            former = has_ended(statement, relation) or (name == OWNERSHIP and is_sale(statement))
            title = title_in(statement, relation) if relation.keep_title else None
            labels.append(Label(arc.kb_id, name, inverse, confidence, former, title))
        return without_party_as_employer(statement, labels)

    def infer(self, arc: Arc, votes: Iterable[Vote]) -> list[Label]:
        """The labels of the paths that start with this arc. A denial or a plan starts none."""
        scores: dict[tuple[str, Via], list[float]] = defaultdict(list)
        for vote in votes:
            if vote.via and vote.relation in self._relations:
                scores[vote.relation, vote.via].append(vote.score)
        mood = mood_of(Statement(arc)) if scores else None
        return [
            Label(arc.kb_id, name, False, pooled(own), inferred=True, via=via)
            for (name, via), own in scores.items()
            if _counts(mood, self._relations[name])
        ]

    def ballots(self, arc: Arc, votes: Mapping[str, Sequence[Vote]]) -> dict[tuple[str, bool], dict[str, Vote]]:
        """Each extractor's strongest vote, and inference, for each relation and direction that the types allow."""
        ballots: dict[tuple[str, bool], dict[str, Vote]] = defaultdict(dict)
        for extractor in sorted(votes):
            for vote in sorted(votes[extractor], key=lambda vote: vote.score):
                relation = self._relations.get(vote.relation)
                head, tail = arc.arguments(vote.inverse)
                if relation and not vote.via and relation.accepts(head.type, tail.type):
                    voter = f"{extractor} inferring" if vote.inferred else extractor
                    ballots[vote.relation, vote.inverse and not relation.symmetric][voter] = vote
        return ballots


def _counts(mood: Mood | None, relation: Relation) -> bool:
    return mood is Mood.STATED or (mood is Mood.HYPOTHETICAL and relation.hypothetical)
