"""Loads known facts, labelled sentences, answers and exported work.

Importing a file of facts or labels again replaces what it gave before. The other two add to what is there.
"""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.config import Config, relationship_type
from kbbuilder.errors import InputError
from kbbuilder.graph import Database, known, verdicts
from kbbuilder.records.material import KnownFact
from kbbuilder.records.results import ImportReport
from kbbuilder.records.stored import Verdict
from kbbuilder.records.work import DecisionLine, LabelLine
from kbbuilder.sources import kind_of_import, read_known_facts, read_labelled, read_work, source_of
from kbbuilder.usecases.crew import Crew
from kbbuilder.usecases.extract import Extraction
from kbbuilder.usecases.history import Recording
from kbbuilder.usecases.known import PAGE, link_known_facts, match
from kbbuilder.usecases.names import lookup
from kbbuilder.usecases.review.answers import record
from kbbuilder.usecases.review.sheets import answers_in
from kbbuilder.usecases.site import Site, claim_graph
from kbbuilder.usecases.toolkit import Toolkit
from kbbuilder.usecases.work import import_work

log = logging.getLogger(__name__)


def import_file(site: Site, crew: Crew, run: Recording, path: Path) -> ImportReport:
    """The file is read whole before anything is stored, and the facts follow its verdicts and decisions at once."""
    source, config = source_of(path), crew.toolkit.config

    def database() -> Database:
        claim_graph(site.database(create=True), crew.toolkit)
        return site.database()

    match kind_of_import(path):
        case "facts":
            facts = read_known_facts(path)
            names = declared_names(config, (fact.relation for fact in facts), source)
            facts = [replace(fact, relation=names[fact.relation]) for fact in facts]
            report = _import_facts(database(), crew.toolkit, source, facts)
            touched = site.database().write(verdicts.replace_source, source, ())
        case "labels":
            rulings = read_verdicts(path, config)
            touched = database().write(verdicts.replace_source, source, rulings)
            site.database().write(known.replace_source, source, ())
            report = ImportReport("labels", len(rulings))
        case "answers":
            answers = answers_in(path, config)
            touched = database().write(record, answers).documents
            report = ImportReport("answers", len(answers))
        case "work":
            lines = read_work(path)
            labels = [line for line in lines if isinstance(line, LabelLine)]
            decided = [line for line in lines if isinstance(line, DecisionLine)]
            if unknown := sorted({line.relation for line in labels if line.relation} - config.relations.keys()):
                log.warning("The labels of %s wait until kbbuilder.toml declares them", ", ".join(unknown))
            touched = import_work(database(), labels, decided)
            report = ImportReport("work", len(labels), decisions=len(decided))
    extraction = Extraction(site.database(), crew)
    extraction.relabel(touched)
    if report.decisions:
        extraction.run(run)
    return report


def read_verdicts(path: Path, config: Config) -> list[Verdict]:
    """A file of labelled sentences. "No relation" rules out those that the file names or, if it names none, all."""
    source = source_of(path)
    sentences = read_labelled(path)
    names = declared_names(config, (each.relation for each in sentences if each.relation), source)
    among = tuple(sorted(set(names.values()) or config.relations))
    return [
        Verdict(
            each.text,
            each.head,
            each.tail,
            names[each.relation] if each.relation else None,
            holds=each.holds,
            among=among,
            head_type=each.head_type,
            tail_type=each.tail_type,
            document=each.document,
            source=source,
        )
        for each in sentences
    ]


def import_relationships(database: Database, toolkit: Toolkit, kind: str, relation: str, name: str) -> ImportReport:
    """Take the user's own relationships of one type as known facts. `name` is the property that names their nodes."""
    source = f"neo4j:{kind}"
    relation = declared_names(toolkit.config, [relation], source)[relation]
    ends = database.read(known.users_relationships, kind, name)
    if not ends:
        raise InputError(f"the database has no relationships of type {kind!r} that are not kbbuilder's own")
    facts = [KnownFact(head, relation, tail) for head, tail in ends if head and tail]
    if not facts:
        raise InputError(f"the nodes that {kind} joins have no property {name!r}; name theirs with --name-property")
    if len(facts) < len(ends):
        log.warning("Left out the %s relationships of nodes that have no property %r", kind, name)
    return _import_facts(database, toolkit, source, facts)


def declared_names(config: Config, given: Iterable[str], source: str) -> dict[str, str]:
    """The declared relation that each of these spellings means: "Works for" is works_for."""
    declared = {relationship_type(name): name for name in config.relations}
    spellings = sorted(set(given))
    if unknown := [name for name in spellings if relationship_type(name) not in declared]:
        raise InputError(
            f"{source} names relations that are not declared: {', '.join(map(repr, unknown[:20]))}. "
            f'Add a table such as [relations."{unknown[0]}"] to kbbuilder.toml for each; nothing was imported'
        )
    return {name: declared[relationship_type(name)] for name in spellings}


def _import_facts(database: Database, toolkit: Toolkit, source: str, facts: Sequence[KnownFact]) -> ImportReport:
    claim_graph(database, toolkit)
    rows = database.write(known.replace_source, source, facts)
    link_known_facts(database, toolkit)
    matched = half_matched = 0
    for start in range(0, len(rows), PAGE):
        pairs = database.read(match, rows[start : start + PAGE], toolkit.config)
        others = [row for row, pair in pairs.items() if pair is None]
        found = database.read(lookup, {name for row in others for name in (row.head, row.tail)})
        matched += len(pairs) - len(others)
        half_matched += sum(bool(found[row.head] or found[row.tail]) for row in others)
    return ImportReport("facts", len(rows), matched, half_matched)
