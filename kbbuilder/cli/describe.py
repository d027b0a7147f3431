"""Results in words, for a person at a terminal."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from kbbuilder.cli.output import one_line
from kbbuilder.records.display import chance
from kbbuilder.records.qualifiers import Period, in_words
from kbbuilder.records.results import (
    BuildReport,
    EntitySummary,
    Explanation,
    ExtractReport,
    Fact,
    FoundMention,
    Ground,
    ImportReport,
    IngestReport,
    Prediction,
    Status,
    Suggestion,
)
from kbbuilder.records.runs import Plan, Run, Step
from kbbuilder.records.stored import Decision
from kbbuilder.runtime.progress import plural

_LISTED = 20
SENTENCES_NEEDED = 8


def _triple(head: str, relation: str, tail: str, confidence: float, marks: Iterable[str | bool | None]) -> str:
    remarks = ", ".join(mark for mark in marks if isinstance(mark, str))
    return f"{chance(confidence)}  {one_line(head)}  {relation}  {one_line(tail)}" + (
        f"  ({remarks})" if remarks else ""
    )


def _headline(fact: Fact, mark_undated: bool = False) -> str:
    marks = [
        fact.title,
        fact.former and "former",
        *fact.qualifiers(),
        mark_undated and fact.undated and "undated",
        fact.conflict and "conflict",
        fact.imported and "imported",
        fact.inferred and "inferred: no sentence states it",
        fact.support > 1 and plural(fact.support, "sentence"),
    ]
    return _triple(fact.head, fact.relation, fact.tail, fact.confidence, marks)


def fact(fact: Fact, mark_undated: bool = False) -> str:
    lines = [_headline(fact, mark_undated)]
    for best in fact.quotations(1) or fact.path:
        where = ", ".join(filter(None, (best.document, f"page {best.page}" if best.page else None, best.date)))
        lines += [f"      “{one_line(best.sentence)}”", f"      {one_line(where)}"]
    return "\n".join(lines)


def dated_fact(found: Fact) -> str:
    return f"{found.date or 'undated'}\n{fact(found)}"


def explanation(explanation: Explanation) -> str:
    fact = explanation.fact
    lines = [_headline(fact), f"      id {fact.kb_id}" + ("" if explanation.believed else "; below the threshold")]
    if fact.first_reported:
        lines.append(f"      first reported {fact.first_reported}, last {fact.last_reported}")
    lines += [line for ground in explanation.grounds for line in _ground(ground)]
    lines += [
        f"      conflicts with {one_line(rival.tail if rival.head_id == fact.head_id else rival.head)} "
        f"({chance(rival.confidence)})"
        for rival in explanation.rivals
    ]
    lines += [f"      ended, as this shows: {_headline(ending)}" for ending in explanation.endings]
    return "\n".join(lines) + "\n"


def _ground(ground: Ground) -> list[str]:
    if ground.sentence is None:
        return [f"      imported from {ground.document}"]
    how = "inferred from, but not stated by," if ground.origin == "inferred" else "stated in"
    lines = [
        f"      {chance(ground.confidence)} {how} {one_line(ground.document)}",
        f"        “{one_line(ground.sentence)}”",
    ]
    if len(ground.path) > 1:
        lines[0] = f"      {chance(ground.confidence)} inferred along this path"
        lines[1:] = [f"        “{one_line(step.sentence)}” ({one_line(step.document)})" for step in ground.path]
    if said := in_words((Period(ground.valid_from, ground.valid_to),), ground.amount, ground.share):
        lines.append(f"        gives: {', '.join(said)}")
    lines += ["        accepted by a person"] * ground.verdict
    votes = (f"{chance(vote.score)} {vote.extractor} {vote.version}: {vote.reason}" for vote in ground.votes)
    return lines + [f"        {one_line(vote)}" for vote in votes]


def prediction(found: Prediction) -> str:
    unresolved = found.head.entity is None or found.tail.entity is None
    marks = [
        found.title,
        found.former and "former",
        *found.qualifiers(),
        found.inferred and "inferred",
        unresolved and "unresolved: no fact",
    ]
    head, tail = found.head.entity or found.head.text, found.tail.entity or found.tail.text
    return f"{_triple(head, found.relation, tail, found.confidence, marks)}\n      “{one_line(found.sentence)}”"


def mention(found: FoundMention) -> str:
    parts = f"{found.document}:{found.start}-{found.end}", f"“{found.text}”", found.type, found.entity or "(unresolved)"
    return "  ".join(map(one_line, parts))


def _counts(status: Status) -> str:
    counts = {"document": status.documents, "entity": status.entities, "arc": status.arcs, "fact": status.facts}
    return ", ".join(plural(count, noun) for noun, count in counts.items()) + f"; {status.pending:,} pending"


def _unfindable(status: Status) -> list[str]:
    return [one_line(f"{name} cannot be found: {reason}") for name, reason in status.unfindable.items()]


def status(status: Status) -> str:
    lines = [_counts(status), *(f"{count:>10,}  {relation}" for relation, count in status.relations.items()), ""]
    lines += [*_unfindable(status), ""] if status.unfindable else []
    lines += [f"{name}: voting, version {version}" for name, version in status.extractors.items()]
    lines += [f"{name}: idle: {reason}" for name, reason in status.idle.items()]
    return "\n".join(lines + ["", "Last runs:"] * bool(status.runs) + [*map(run, status.runs)])


def run(run: Run) -> str:
    names = ("added", "updated", "unchanged", "moved", "removed", "labelled", "refused")
    counts = {name: getattr(run, name) for name in names}
    parts = [", ".join(f"{count:,} {name}" for name, count in counts.items() if count), _turnover(run)]
    started = datetime.fromisoformat(run.started).astimezone()
    line = f"{started:%Y-%m-%d %H:%M}  {run.command:<7} {run.outcome:<7} {run.seconds:>7,.1f} s  "
    lines = [line + "; ".join(filter(None, parts)), *filter(None, [run.error]), *run.refusals[:3]]
    return "\n      ".join([lines[0].rstrip(), *map(one_line, lines[1:])])


def _turnover(run: Run | BuildReport) -> str:
    return f"{plural(run.gained, 'fact')} gained, {run.lost:,} lost" if run.gained or run.lost else ""


def ingested(report: IngestReport) -> str:
    line = f"Documents: {report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged"
    counts = {"moved": report.moved, "removed": report.removed, "refused": len(report.refused)}
    lines = [line + "".join(f", {count:,} {name}" for name, count in counts.items() if count)]
    lines += _listed("moved", [f"{move.old} to {move.new}" for move in report.moves])
    if report.missing:
        lines.append(
            f"Kept {plural(report.missing, 'stored document')} missing from the input; --sync would remove them"
        )
        lines += _listed("missing", report.missing_names)
    if report.pairs_left_out:
        lines.append(f"Left out {plural(report.pairs_left_out, 'pair')} of distant mentions in very long lists")
    return "\n".join(lines)


def planned(plan: Plan, forget: bool) -> str:
    lines = []
    for action, own in groupby(plan.steps, lambda step: step.action):
        lines += _listed(action, list(map(_step, own)))
    counts = f"add {plan.added:,}, update {plan.updated:,}" + f", move {plan.moved:,}" * bool(plan.moved)
    unchanged = f"; {plan.unchanged:,} unchanged" * bool(plan.unchanged)
    lines.append(f"Dry run: would {counts} and remove {plan.removed:,} documents{unchanged}")
    if plan.missing:
        lines.append(f"Would keep {plural(plan.missing, 'stored document')} missing from the input")
        lines += _listed("missing", plan.missing_names)
    if plan.reviewed:
        sentences = plural(plan.reviewed, "reviewed sentence")
        lines.append(f"Would erase {sentences}" if forget else f"Would keep {sentences}, until `remove --forget`")
    return "\n".join(lines)


def _step(step: Step) -> str:
    name = step.document if step.source in step.document else f"{step.document} ({step.source})"
    return f"{name} from {step.moved_from}" if step.moved_from else name


def _listed(word: str, names: Sequence[str]) -> list[str]:
    lines = [f"{word:<8} {one_line(name)}" for name in names[:_LISTED]]
    return lines + [f"{word:<8} and others; --json lists more"] * (len(names) > _LISTED)


def extracted(report: ExtractReport) -> str:
    return f"Labelled {plural(report.labelled, 'document')}"


def built(report: BuildReport) -> str:
    lines = [ingested(report.ingest), _turnover(report), f"The knowledge base has {_counts(report.status)}"]
    lines = [line for line in lines if line]
    if report.best:
        lines += [
            "",
            *map(fact, report.best),
            "",
            "`kbbuilder facts` lists them all; `kbbuilder browse` draws them.",
        ]
    return "\n".join(lines + [""] * bool(report.status.unfindable) + _unfindable(report.status))


def imported(report: ImportReport) -> str:
    if report.kind == "answers":
        advice = " Run `kbbuilder train` to learn from them." if report.rows else " The column 'answer' is empty."
        return f"Imported {plural(report.rows, 'answer')}.{advice}"
    if report.kind == "work":
        return f"Imported {plural(report.rows, 'label')} and {plural(report.decisions, 'decision')} about entities."
    if report.matched is None:
        return f"Imported {plural(report.rows, 'labelled sentence')}. Run `kbbuilder train` to learn from them."
    unmatched = report.rows - report.matched - (report.half_matched or 0)
    return (
        f"Imported {plural(report.rows, 'known fact')}: {report.matched:,} matched two entities, "
        f"{report.half_matched:,} only in part, {unmatched:,} none. The others wait for documents that mention them."
    )


def entity(entity: EntitySummary) -> str:
    aliases = f"; also {', '.join(entity.aliases[:8])}" if entity.aliases else ""
    return one_line(f"{entity.kb_id} {entity.name} ({entity.type}, {plural(entity.documents, 'document')}){aliases}")


def suggestion(suggestion: Suggestion) -> str:
    lines = [f"{suggestion.score:.2f}  {suggestion.action}? {one_line(suggestion.reason)}"]
    return "\n".join(lines + [f"      {entity(each)}" for each in suggestion.entities])


def decision(decision: Decision) -> str:
    return f"{decision.kb_id} {one_line(decision.summary)}"
