"""Puts the explorer's page together.

Its script builds elements and never parses text as HTML. The content security policy admits that script and the style
sheet by hash, and nothing else.
"""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from kbbuilder.english.well_known import other_names
from kbbuilder.outputs.report import views
from kbbuilder.outputs.report.overview import overview
from kbbuilder.outputs.report.plots import MIN_GOLD, MIN_SENTENCES, plots
from kbbuilder.records.display import chance, shortened
from kbbuilder.records.report import Survey
from kbbuilder.records.runs import Run

if TYPE_CHECKING:
    from jinja2 import Template

MAX_REFUSALS = 300
QUOTED = 3
_SHARED = ("elements", "layout", "graph", "cards", "pages", "search")
_SAVED = (*_SHARED, "saved", "router")
_LIVE = (*_SHARED, "live", "correcting", "reader", "review", "router")


def render_report(survey: Survey) -> str:
    evaluation = survey.quality.evaluation
    page, _ = _render(
        _SAVED,
        "'none'",
        name=survey.name,
        survey=survey,
        data=_saved(survey),
        plots=plots(evaluation, survey.min_confidence) if evaluation else [],
        least={"sentences": MIN_SENTENCES, "gold": MIN_GOLD},
        refusals=_refusals(survey.runs),
    )
    return page


def render_live_page(name: str) -> tuple[str, str]:
    """The page without data, and its content security policy."""
    return _render(_LIVE, "'self'", name=name, survey=None)


def _render(scripts: Sequence[str], may_fetch: str, **fields: Any) -> tuple[str, str]:
    style = _resource("page.css")
    script = '"use strict";\n' + "\n".join(_resource(f"{name}.js") for name in scripts)
    policy = (
        f"default-src 'none'; style-src 'sha256-{_hash(style)}'; script-src 'sha256-{_hash(script)}'; "
        f"connect-src {may_fetch}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return _template().render(style=style, script=script, policy=policy, **fields), policy


def _saved(survey: Survey) -> views.View:
    """What saved.js makes every page from."""
    facts = sorted(survey.facts, key=lambda f: (-int(f.confidence * 10), -f.support, -f.confidence, f.kb_id))
    status = survey.status
    return {
        "sizes": {name: getattr(status, name) for name in ("documents", "entities", "facts")},
        "relations": list(status.relations.items()),
        "facts": [views.fact(fact, QUOTED) for fact in facts],
        "entities": [
            views.entity(each) | {"facts": survey.degrees[each.kb_id], "otherNames": other_names(each.name)}
            for each in survey.entities
        ],
        "main": survey.main,
        "drawn": [fact.kb_id for fact in overview(facts, survey.main, survey.degrees)],
        "conflicts": [{"facts": each.facts, "rivals": each.rivals} for each in survey.conflicts],
        "allConflicts": survey.all_conflicts,
    }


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
    return environment.get_template("page.html")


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
