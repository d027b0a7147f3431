"""Fills the report's template.

Every sentence is escaped and marked up here, and the script only copies elements, so it counts no offsets and parses
no text as HTML. The content security policy admits this script and style sheet by hash, and nothing else.
"""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from kbbuilder.outputs.report.overview import overview
from kbbuilder.outputs.report.plots import plots
from kbbuilder.records.display import chance, shortened
from kbbuilder.records.report import Survey
from kbbuilder.records.results import Fact
from kbbuilder.records.runs import Run

if TYPE_CHECKING:
    from jinja2 import Template

MAX_REFUSALS = 300
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]{1,790}", re.IGNORECASE)


def render_report(survey: Survey) -> str:
    facts = sorted(survey.facts, key=lambda f: (-int(f.confidence * 10), -f.support, -f.confidence, f.kb_id))
    by_relation: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        by_relation[fact.relation].append(fact)
    entities = {
        kb_id: {"name": shortened(name), "type": shortened(kind), "facts": survey.degrees[kb_id]}
        for fact in facts
        for kb_id, name, kind in ((fact.head_id, fact.head, fact.head_type), (fact.tail_id, fact.tail, fact.tail_type))
    }
    graph = {
        "entities": entities,
        "facts": [[f.kb_id, f.head_id, shortened(f.relation), f.tail_id, f.status, f.conflict] for f in facts],
        "overview": [fact.kb_id for fact in overview(survey)],
    }
    evaluation = survey.quality.evaluation
    style, script = _resource("report.css"), _resource("layout.js") + _resource("explorer.js")
    return _template().render(
        survey=survey,
        by_id={fact.kb_id: fact for fact in facts},
        by_relation=by_relation,
        entities=entities,
        graph=graph,
        plots=plots(evaluation, survey.min_confidence) if evaluation else [],
        refusals=_refusals(survey.runs),
        style=style,
        script=script,
        hashes={"style": _hash(style), "script": _hash(script)},
    )


@cache
def _template() -> "Template":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(_resource),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: shortened(value) if type(value) is str else value,
    )
    environment.filters |= {"chance": chance, "number": "{:,}".format, "percent": "{:.0%}".format}
    environment.tests["web_address"] = lambda url: bool(url and _WEB_ADDRESS.fullmatch(url))
    return environment.get_template("report.html")


def _refusals(runs: Sequence[Run]) -> list[tuple[Run, list[str]]]:
    """Each refusal once, under the latest run that made it."""
    seen: set[str] = set()
    listed = []
    for run in runs:
        if len(seen) < MAX_REFUSALS and (new := [each for each in run.refusals if each not in seen]):
            listed.append((run, new))
            seen.update(new)
    return listed


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
