"""The lists of what people have decided: about entities, about facts and about sentences."""

from kbbuilder.graph import Database, explorer, fact_verdicts
from kbbuilder.outputs.report import views
from kbbuilder.outputs.report.views import in_words
from kbbuilder.records.display import shortened
from kbbuilder.records.review import Question, subject_of

PAGE = 50


class Decided:
    def __init__(self, database: Database) -> None:
        self._read = database.read

    def decisions(self, after: str = "") -> views.View:
        found = self._read(explorer.decisions, after, PAGE + 1)
        items = [{"id": each.kb_id, "summary": shortened(each.summary)} for each in found[:PAGE]]
        return views.page(items, found[PAGE - 1].kb_id if found[PAGE:] else None)

    def judged(self, after: str = "") -> views.View:
        found = self._read(fact_verdicts.page, after, PAGE + 1)
        items = []
        for fact, each in found[:PAGE]:
            claim = each.summary.partition(" ")[2].replace(each.relation or "", in_words(each.relation or ""))
            items.append({"id": fact, "holds": each.kind == "confirm", "claim": shortened(claim)})
        return views.page(items, found[PAGE - 1][0] if found[PAGE:] else None)

    def answers(self, after: str = "") -> views.View:
        """Of an answer's verdicts, the one on what was asked, and any that names a better relation."""
        found = self._read(explorer.answers, after, PAGE + 1)
        items = []
        for each in found[:PAGE]:
            if each.relation and (each.holds or each.question in (None, subject_of(each))):
                asked = Question(each.sentence, each.head, each.tail, each.relation, "", "", "")
                items.append(views.question(asked) | {"id": each.kb_id, "holds": each.holds})
        return views.page(items, found[PAGE].kb_id if found[PAGE:] else None)
