"""Labels an arc from its votes. The rules here hold whichever extractor voted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import astuple

from kbbuilder.config import Config, Relation
from kbbuilder.config.builtin import SAME_POST
from kbbuilder.english.assertion import counts, status_in_document
from kbbuilder.english.titles import title_in
from kbbuilder.facts.combine import Combiner, pooled
from kbbuilder.records import MIN_SCORE, Arc, Label, Via, Vote, digest
from kbbuilder.records.qualifiers import Qualifiers, Tenure
from kbbuilder.records.scores import RelationScore
from kbbuilder.records.statements import scores_in

_RULES_VERSION = 6
_MATERIAL = {"templates", "seeds", "negative_seeds", "examples", "negative_examples"}


class Labeller:
    def __init__(self, config: Config, weights: Path | None = None) -> None:
        """`weights` is the folder of the trained weights of the votes, if there are any."""
        self._combiner = Combiner(config, weights)
        self._relations = config.relations
        settings = {name: relation.model_dump(exclude=_MATERIAL) for name, relation in config.relations.items()}
        self.version = digest(_RULES_VERSION, settings, SAME_POST, self._combiner.version)
        """Changes with anything but the votes that the labels depend on."""

    def label(self, arc: Arc, votes: Mapping[str, Sequence[Vote]]) -> list[Label]:
        """The arc's labels, by relation and direction. `votes` are this arc's, by extractor."""
        labels = []
        doubts = {(each.relation, each.inverse): each.score for own in votes.values() for each in own if each.against}
        for (name, inverse), cast in sorted(self.ballots(arc, votes).items()):
            relation = self._relations[name]
            score = _starter_score(arc, name, relation, inverse)
            status = status_in_document(arc, score)
            confidence, inferred = self._combiner.combine(name, cast)
            if not counts(status, relation) or confidence < MIN_SCORE:
                continue
            if inferred:
                labels.append(Label(arc.kb_id, name, inverse, confidence, inferred=True))
                continue
            if doubt := doubts.get((name, inverse)):
                confidence = max(confidence * (1 - doubt), MIN_SCORE)
            title = title_in(arc, relation, score) if relation.keep_title else None
            labels.append(
                Label(arc.kb_id, name, inverse, confidence, status == "former" and not relation.permanent, title)
            )
        return labels

    def infer(self, arc: Arc, votes: Iterable[Vote]) -> list[Label]:
        """The labels of the paths that start with this arc. A denial or a plan starts none."""
        scores: dict[tuple[str, Via], list[float]] = defaultdict(list)
        for vote in votes:
            if vote.via and vote.relation in self._relations:
                scores[vote.relation, vote.via].append(vote.score)
        status = status_in_document(arc) if scores else None
        labels = []
        for (name, via), own in scores.items():
            if counts(status, relation := self._relations[name]):
                start, end, former = astuple(Tenure() if relation.permanent else via.tenure)
                when = Qualifiers(start, end)
                labels.append(
                    Label(arc.kb_id, name, False, pooled(own), former, inferred=True, via=via, qualifiers=when)
                )
        return labels

    def ballots(self, arc: Arc, votes: Mapping[str, Sequence[Vote]]) -> dict[tuple[str, bool], dict[str, Vote]]:
        """Each extractor's strongest vote, and inference, for each relation and direction that the types allow."""
        ballots: dict[tuple[str, bool], dict[str, Vote]] = defaultdict(dict)
        for extractor in sorted(votes):
            for vote in sorted(votes[extractor], key=lambda vote: vote.score):
                relation = self._relations.get(vote.relation)
                head, tail = arc.arguments(vote.inverse)
                if relation and not (vote.via or vote.against) and relation.accepts(head.type, tail.type):
                    voter = f"{extractor} inferring" if vote.inferred else extractor
                    ballots[vote.relation, vote.inverse and not relation.symmetric][voter] = vote
        return ballots


def _starter_score(arc: Arc, name: str, relation: Relation, inverse: bool) -> RelationScore | None:
    ways = ((False, True) if relation.symmetric else (inverse,)) if relation.builtin else ()
    own = filter(None, (scores_in(arc.sentence).between(*arc.arguments(way)).get(name) for way in ways))
    return max(own, key=lambda score: score.chance * score.certainty, default=None)
