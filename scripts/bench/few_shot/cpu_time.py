"""CPU time, which says the same on a busy machine as on an idle one."""

from collections.abc import Callable
from contextlib import suppress
from time import process_time

import psutil

from kbbuilder import KnowledgeBase


def cpu_seconds(kb: KnowledgeBase, work: Callable[[], object]) -> float:
    """Of this process, and of the knowledge base's own Neo4j. That must be running, and `kb` must have one worker."""
    servers = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == "java" and str(kb.folder) in " ".join(process.cmdline()):
                servers.append(process)
    if not servers:
        raise SystemExit(f"no Neo4j is running for {kb.folder}, so its time cannot be counted")

    def spent() -> float:
        return process_time() + sum(sum(each.cpu_times()[:2]) for each in servers)

    before = spent()
    work()
    return spent() - before
