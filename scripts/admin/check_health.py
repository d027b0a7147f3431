"""A check for a monitor such as Nagios or Icinga: one line, and exit status 0 (well), 1 (warning) or 2 (critical)."""

import argparse
import sys
from datetime import UTC, datetime, timedelta

from kbbuilder import KbError, KnowledgeBase

OK, WARNING, CRITICAL = range(3)
ALL_RUNS = 2000
FETCHING = ("build", "ingest")
"""A busy worker must not hide that no documents have been fetched."""


def problems(kb: KnowledgeBase, max_pending: int, max_age: timedelta) -> list[tuple[int, str]]:
    found = []
    if (pending := kb.status().pending) > max_pending:
        found.append((WARNING, f"{pending} pending"))
    ended = [run for run in kb.runs(ALL_RUNS) if run.outcome != "running"]
    for run in {run.command: run for run in reversed(ended)}.values():
        if run.outcome in ("failed", "killed"):
            found.append((CRITICAL, f"the last {run.command} {'failed' if run.outcome == 'failed' else 'was killed'}"))
        elif run.refused:
            found.append((WARNING, f"the last {run.command} refused {run.refused}"))
    done = [
        datetime.fromisoformat(run.started) + timedelta(seconds=run.seconds)
        for run in ended
        if run.outcome == "done" and run.command in FETCHING
    ]
    if not done or datetime.now(UTC) - max(done) > max_age:
        found.append((CRITICAL, f"no run has finished in {max_age / timedelta(hours=1):g} hours"))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", metavar="DIR")
    parser.add_argument("--max-pending", type=int, default=0, metavar="N", help="documents (default: %(default)s)")
    parser.add_argument("--max-age", type=float, default=26, metavar="HOURS", help="of a run (default: %(default)s)")
    arguments = parser.parse_args()
    try:
        with KnowledgeBase(arguments.kb) as kb:
            found = problems(kb, arguments.max_pending, timedelta(hours=arguments.max_age))
    except KbError as error:
        found = [(CRITICAL, str(error))]
    worst = max((level for level, _ in found), default=OK)
    print(": ".join([("OK", "WARNING", "CRITICAL")[worst], *filter(None, ["; ".join(text for _, text in found)])]))
    return worst


if __name__ == "__main__":
    sys.exit(main())
