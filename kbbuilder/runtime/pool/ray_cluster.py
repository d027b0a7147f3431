"""Workers on a Ray cluster. Its nodes have kbbuilder installed, and share no disk with this machine.

kbbuilder only joins a cluster and never starts one, because Ray's head reports to its makers and probes for a cloud.
"""

import hashlib
import logging
import os
import shutil
import signal
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from kbbuilder.config import Config
from kbbuilder.errors import KbError, ModelError, UsageError, install_advice
from kbbuilder.records import digest
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.process import DiedError, GoneError
from kbbuilder.runtime.pool.workers import Versions, Worker, versions_of
from kbbuilder.runtime.portable_files import carried, model_files_in_use, named_paths, portable_files
from kbbuilder.runtime.progress import plural
from kbbuilder.server.cache import cache_folder

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")

_UNUSED_SECONDS = 7 * 24 * 3600
"""After which a node deletes its copy of some models."""


def check_address(address: str) -> None:
    if not find_spec("ray"):
        raise UsageError(f"--ray needs the extra `ray`; {install_advice('ray')}")
    if address != "auto":
        _host_and_port(address)


class RayLauncher:
    def __init__(self, models: Models, address: str, size: int | None) -> None:
        """By default there is one worker for each of the cluster's CPUs."""
        import ray

        named = named_paths(models.config)
        named.pop("training.entailment_model", None)  # It only teaches, and is large.
        if Path(models.pipeline).is_absolute():
            named["text.pipeline"] = Path(models.pipeline)
        paths = portable_files(models.models_folder, model_files_in_use(models.models_folder), named)
        files = {name: file.read_bytes() for name, file in paths.items()}
        settings = models.config.model_dump(mode="json", exclude={"server"})
        self._recipe = (settings, {key: carried(key, path) for key, path in named.items()}, versions_of(models))
        self._joined = not ray.is_initialized()
        if self._joined:
            _join(address)
        self._files = ray.put(files)
        self._actor = ray.remote(num_cpus=1, scheduling_strategy="SPREAD")(_Actor)
        self.size = size or max(1, int(ray.cluster_resources().get("CPU", 0)))
        log.info("Working on Ray at %s, with up to %s", address, plural(self.size, "actor"))

    def launch(self, ready: Callable[[Worker], None]) -> Worker:
        actor: Any = self._actor.remote(*self._recipe, self._files)
        worker = _RayWorker(actor)
        actor.ready.remote().future().add_done_callback(lambda _: ready(worker))
        return worker

    def close(self) -> None:
        import ray

        if self._joined:
            ray.shutdown()


class _RayWorker:
    def __init__(self, actor: Any) -> None:
        self._actor = actor
        self._in_use = threading.Lock()
        self._closed = False

    def run(self, task: Callable[[Models, T], R], batch: T) -> R:
        import ray
        from ray.exceptions import RayActorError, RayError, RayTaskError

        with self._in_use:
            if self._closed:
                raise DiedError
            death: type[DiedError] = GoneError
            try:
                ray.get(self._actor.ready.remote())
                death = DiedError
                result: R = ray.get(self._actor.run.remote(task, batch))
            except RayTaskError as error:
                raise error.cause from None
            except RayError as error:
                if isinstance(error, RayActorError) and error.actor_init_failed:
                    raise KbError(
                        f"a Ray node cannot run kbbuilder: {str(error).strip().splitlines()[-1]}. "
                        "Install the same release on every node"
                    ) from error
                raise death from error
            return result

    def close(self) -> None:
        """Returns when no thread is inside Ray for this worker, since Ray cannot be shut down under one."""
        import ray

        self._closed = True
        ray.kill(self._actor)
        with self._in_use:
            pass


class _Actor:
    """Runs on a node."""

    def __init__(
        self, settings: dict[str, Any], places: Mapping[str, Path], versions: Versions, files: Mapping[str, bytes]
    ) -> None:
        self._folder = _unpacked(files)
        for key, place in places.items():
            section, name = key.split(".")
            settings[section][name] = str(self._folder / place)
        self._models = Models(self._folder, Config.model_validate(settings))
        self._differences = sorted({name for name, _ in versions ^ versions_of(self._models)})

    def ready(self) -> None:
        pass

    def run(self, task: Callable[[Models, T], R], batch: T) -> R:
        if self._differences:
            raise ModelError(
                f"the Ray node {socket.gethostname()} would give other results than this machine, as their versions "
                f"differ in: {', '.join(self._differences)}. Install the same packages on every node"
            )
        with suppress(FileNotFoundError):  # Another job pruned it, but the models are loaded.
            os.utime(self._folder)
        return task(self._models, batch)


def _unpacked(files: Mapping[str, bytes]) -> Path:
    """One copy for all the actors of a node, named by its content."""
    from filelock import FileLock

    home = cache_folder() / "cluster"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = home / digest({name: hashlib.sha256(content).hexdigest() for name, content in files.items()})
    with FileLock(home / ".lock"):
        if not folder.exists():
            draft = home / "partial"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            draft.rename(folder)
        folder.touch()
        for other in home.iterdir():
            if other.is_dir() and time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(other)
    return folder


def _join(address: str) -> None:
    import ray

    on_sigterm = signal.getsignal(signal.SIGTERM)
    try:
        if address != "auto":  # Ray itself would keep trying for many minutes.
            socket.create_connection(_host_and_port(address), timeout=15).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ImportError) as error:
        raise KbError(f"cannot join the Ray cluster at {address}: {' '.join(str(error).split())}") from error
    finally:
        if on_sigterm is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_sigterm)  # Ray puts in a handler that exits.


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(address if "://" in address else f"ray://{address}")
        if parts.scheme == "ray" and parts.hostname and parts.port:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise UsageError(f"--ray takes HOST:PORT, ray://HOST:PORT or auto, not {address!r}")
