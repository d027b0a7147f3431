"""Teaches a linear model each relation that has templates, in a fixed number of questions."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import accumulate
from pathlib import Path

from scipy.special import expit, logit

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError
from kbbuilder.extractors.entailment.labels import IDLE_PAIRS, Examiner
from kbbuilder.extractors.entailment.sample import MAX_POOL, Candidate, candidates_of, most_telling, pool_for
from kbbuilder.extractors.entailment.student import Student
from kbbuilder.extractors.entailment.teacher import Teacher
from kbbuilder.extractors.learning import Material, Summary
from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.quoting import learnt_lines
from kbbuilder.extractors.readings import Poll
from kbbuilder.records import CONCEPT

NO_TEMPLATES = 'no relation has a template; add one, as in templates = ["{head} supplies {tail}."]'
ROUNDS = (160, 80, 80)
"""How many pairs of mentions the teacher is asked about in each round, for each relation."""
_TERM_SAMPLE = 12_000
_MAX_OF_PAIR = 24
_CORROBORATION = 4.0
"""What it adds to a sentence's log-odds that another sentence surely states the relation of the same two entities."""

log = logging.getLogger(__name__)


def learn(context: Context, material: Material, folder: Path) -> Summary:
    relations = {name: each for name, each in sorted(context.config.relations.items()) if each.templates}
    if not relations:
        raise IdleError(NO_TEMPLATES)
    teacher = Teacher(context.config.training.entailment_model, context.models)
    candidates = candidates_of(material.arcs, Poll(relations).allowed, context.config.training.seed)
    learnt: list[str] = []
    lines, lacking = [], {}
    for name, relation in relations.items():
        pool = pool_for(name, relation, candidates)
        if not pool:
            lacking[name] = "no sentence links a head and a tail of its types; add documents, or widen head and tail"
            continue
        log.info("Checking the templates of %s", name)
        struck = material.struck_wordings(name, relation.symmetric)
        labels = _question(teacher, name, relation, pool, struck)
        if entailed := [candidate for candidate, chance in labels.items() if chance >= 0.5]:
            fitting = [each for each in candidates if relation.accepts(*each.types)]
            with_terms = [each for each in fitting if CONCEPT in each.types]
            corpus = [each.description for each in with_terms[:_TERM_SAMPLE]]
            student = (
                _student(name, labels | _corroborated(name, labels, fitting)).with_terms_of(corpus).without(struck)
            )
            student.save(folder / f"{len(learnt)}.npz")
            learnt.append(name)
            lines.append(f"{name}: entailed for {len(entailed)} of the {len(labels)} pairs checked")
            one_way = [each for each in fitting if not (relation.symmetric and each.inverse)]
            lines += learnt_lines(name, list(_believed(student, one_way[:MAX_POOL], context.config.min_confidence)))
        else:
            lacking[name] = (
                f"its templates are entailed for none of the {len(labels)} pairs checked; add documents that state it,"
                " or a template in plainer words"
            )
    if not learnt:
        raise IdleError("; ".join(f"{name}: {advice}" for name, advice in lacking.items()))
    return Summary(learnt, lines, lacking)


def _question(
    teacher: Teacher, name: str, relation: Relation, pool: Sequence[Candidate], struck: Set[str]
) -> dict[Candidate, float]:
    labels = {candidate: 0.0 for candidate in pool if candidate.wording[0] in struck}
    examiner = Examiner(teacher, relation, [candidate.reading for candidate in pool[:IDLE_PAIRS]])
    for count in ROUNDS:
        unasked = [candidate for candidate in pool if candidate not in labels]
        chosen = unasked[:count]
        if len(unasked) > count and any(chance >= 0.5 for chance in labels.values()):
            scores = _student(name, labels).score([candidate.description for candidate in unasked])
            chosen = most_telling(unasked, scores, labels, count)
        labels.update(zip(chosen, examiner.label([candidate.reading for candidate in chosen]), strict=True))
    return labels


def _corroborated(name: str, labels: Mapping[Candidate, float], fitting: Sequence[Candidate]) -> dict[Candidate, float]:
    """Chances for the candidates that the teacher was not asked about, or none if no two are of one pair.

    Documents say a thing several times in other words, so what is believed of a pair teaches its other wordings.
    """
    by_pair: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for each in fitting:
        if all(pair := each.arc.pair) and len(own := by_pair[pair[::-1] if each.inverse else pair]) < _MAX_OF_PAIR:
            own.append(each)
    sizes = accumulate(map(len, by_pair.values()), initial=0)
    pairs = [own for own, before in zip(by_pair.values(), sizes, strict=False) if before < MAX_POOL]
    if all(len(own) == 1 for own in pairs):
        return {}
    student, chances = _student(name, labels), {}
    for own in pairs:
        scores = dict(zip(own, student.score([each.description for each in own]), strict=True))
        surest = sorted(own, key=scores.__getitem__, reverse=True)
        for each in own:
            if each not in labels:
                support = next((scores[other] for other in surest if other.arc.sentence != each.arc.sentence), 0.0)
                chances[each] = float(expit(logit(scores[each]) + _CORROBORATION * support))
    return chances


def _believed(student: Student, pool: Sequence[Candidate], threshold: float) -> Iterator[list[MentionPair]]:
    """The sentences that would give facts, by wording."""
    found: dict[str, list[MentionPair]] = defaultdict(list)
    for candidate, score in zip(pool, student.score([each.description for each in pool]), strict=True):
        if score >= threshold:
            found[candidate.wording[0]].append(candidate.reading.mentions)
    yield from found.values()


def _student(name: str, labels: Mapping[Candidate, float]) -> Student:
    return Student.fit(name, [candidate.description for candidate in labels], list(labels.values()))
