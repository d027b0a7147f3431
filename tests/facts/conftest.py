import pytest

from kbbuilder.config import load_config
from kbbuilder.english.well_known import behind
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter import StarterExtractor
from kbbuilder.facts import Labeller
from kbbuilder.records import Neighbourhood, arcs_of


def is_adjective(mention):
    return mention.type == "NORP" or behind(mention.text)


@pytest.fixture(scope="session")
def default_facts(analyser, parse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    context = Context(load_config(folder), folder, analyser.analyse, "analysis")
    extractors, labeller = [StarterExtractor(context)], Labeller(context.config, folder)

    def default_facts(text, least=context.config.min_confidence):
        parsed = parse(text)
        names = {entity.kb_id: entity.name for entity in parsed.entities}
        arcs = list(arcs_of("document", parsed))
        cast = {each.name: list(each.vote(arcs, Neighbourhood())) for each in extractors}
        for arc in arcs:
            votes = {name: [vote for vote in own if vote.arc == arc.kb_id] for name, own in cast.items()}
            for label in labeller.label(arc, votes):
                head, tail = (
                    names[each.entity] if each.kind in ("pronoun", "description") or is_adjective(each) else each.text
                    for each in arc.arguments(label.inverse)
                )
                notes = ["former"] * label.former + [f"title={label.title}"] * bool(label.title)
                if context.config.relations[label.relation].symmetric:
                    head, tail = sorted([head, tail])
                if label.confidence >= least:
                    yield " | ".join([head, label.relation, tail, *notes])

    return default_facts
