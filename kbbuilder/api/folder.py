"""What every method of `KnowledgeBase` works with: the folder, its models, its database and its workers."""

import os
import threading
from collections.abc import Iterable
from typing import Self

from kbbuilder.config import Config, kb_folder
from kbbuilder.errors import KbError, UsageError
from kbbuilder.graph import Database, Login
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.ray_cluster import check_address
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.runtime.run_log import Recording

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


class Folder:
    def __init__(
        self,
        folder: PathLike | None = None,
        *,
        login: Login | None = None,
        workers: int | None = None,
        ray: str | None = None,
    ) -> None:
        """`folder` defaults to KBBUILDER_KB, else ./kb. `workers` counts processes, by default one a core.

        With `ray`, a cluster's address, parsing and labelling run there, and `workers` counts its actors.
        """
        self.folder = kb_folder(folder)
        if self.folder.is_file():
            raise UsageError(f"{self.folder} is a file; a knowledge base is a folder")
        if ray is not None:
            check_address(ray)
        self._workers, self._ray = workers, ray
        self._connection = Connection(self.folder, login)
        self._last_models: Models | None = None

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.folder)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def config(self) -> Config:
        return self._models.config

    @property
    def _models(self) -> Models:
        if self._last_models is None or not self._last_models.is_current():
            self._last_models = Models(self.folder)
        return self._last_models

    def _pool(self, stop: threading.Event | None = None) -> WorkerPool:
        return WorkerPool(self._models, self._workers, ray=self._ray, stop=stop)

    def _job_pool(self, command: str, stop: threading.Event | None = None) -> WorkerPool:
        """A job that fails this early, as on a mistake in the config, is in the history too."""
        try:
            return self._pool(stop)
        except KbError:
            with Recording(self._connection, command):
                raise

    def _claimed(self) -> Database:
        claim_graph(self._connection.database(), self._models)
        return self._connection.database()

    def take_over(self) -> None:
        """Make a graph that another folder built follow this folder's config and models, from the next `extract` on."""
        claim_graph(self._connection.database(), self._models, take_over=True)


def listed(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
