"""The methods that teach entity types, and teach and discover relations."""

from collections.abc import Iterable
from pathlib import Path

from kbbuilder.api.folder import Folder, PathLike, listed
from kbbuilder.config import write_template
from kbbuilder.records.discovery import Adoption, Cluster, PhrasedArc
from kbbuilder.records.display import Table
from kbbuilder.records.results import (
    ImportReport,
)
from kbbuilder.records.teaching import Evaluation, TrainReport
from kbbuilder.runtime.run_log import Recording
from kbbuilder.usecases.discovery.adopt import adopt
from kbbuilder.usecases.discovery.discover import Discovery
from kbbuilder.usecases.review.mentions import MentionReview
from kbbuilder.usecases.training.evaluate import evaluate_file, evaluate_held_out
from kbbuilder.usecases.training.train import train
from kbbuilder.usecases.transfer import importing


class Teaching(Folder):
    def init(self) -> Path:
        """Write a kbbuilder.toml whose comments explain every setting, and return its path. Never overwrites one."""
        return write_template(self.folder)

    def import_file(self, path: PathLike) -> ImportReport:
        """Load known facts or labelled sentences, in place of what this file gave before.

        It also takes the answers in a review spreadsheet, and exported labels and decisions, which add to the others.
        """
        with Recording(self._connection, "import") as run, self._pool() as pool:
            return importing.import_file(self._connection, pool, run, Path(path))

    def import_relationships(self, type: str, relation: str | None = None, name_property: str = "name") -> ImportReport:
        """Take the database's own relationships of this type as known facts, by default of the relation so named."""
        database = self._connection.database()
        with Recording(self._connection, "import"):
            return importing.import_relationships(database, self._models, type, relation or type, name_property)

    def train(self, *, if_stale: bool = False, extractors: Iterable[str] | None = None) -> TrainReport:
        """Train every model that the material allows, or only these. `extract` then applies the new models.

        With `if_stale`, one is trained again only if its material changed, or a tenth of the documents did.
        """
        only = None if extractors is None else listed(extractors)
        with Recording(self._connection, "train"), self._pool() as pool:
            return train(self._connection.database(), pool, if_stale, only)

    def review_mentions(self) -> MentionReview:
        """Questions about the names that `train` found for your own entity types. It learns from the answers."""
        return MentionReview(self._connection.database(), self._models)

    def evaluate(self, path: PathLike | None = None, *, min_confidence: float | None = None) -> Evaluation:
        """Precision, recall and F1 by relation and extractor. The models in use are left as they are.

        Without `path`, copies of them are trained on part of the imported labels and judged on the rest. With it,
        they are judged on that file's labelled sentences.
        """
        with self._pool() as pool:
            if path is None:
                return evaluate_held_out(self._connection.database(), pool, min_confidence)
            return evaluate_file(self._connection.database(), pool, Path(path), min_confidence)

    def discover(self, clusters: int | None = None, *, limit: int | None = None, examples: int = 3) -> Table[Cluster]:
        """Cluster a sample of the arcs into relations, the undeclared first. By default their number is chosen."""
        return Table(Discovery(self._connection.database(), self._pool()).run(clusters, limit, examples))

    def last_discovery(self, *, limit: int | None = None, examples: int = 3) -> Table[Cluster]:
        """The clusters of the last `discover`, without the arcs that have since gone."""
        return Table(Discovery(self._connection.database(), self._pool()).last(limit, examples))

    def adopt(self, cluster: int, name: str | None = None, *, reverse: bool = False, extend: bool = False) -> Adoption:
        """Declare the cluster with this number in kbbuilder.toml or, with `extend`, add it to the relation `name`."""
        return adopt(Discovery(self._connection.database(), self._pool()), cluster, name, reverse, extend)

    def similar(self, arc: str, limit: int = 10) -> Table[PhrasedArc]:
        """The sampled arcs that are most like the one with this id."""
        return Table(Discovery(self._connection.database(), self._pool()).similar(arc, limit))
