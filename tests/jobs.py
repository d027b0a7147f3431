"""Commands as real processes that can be killed. They are forked, so they do not load spaCy again."""

import csv
import json
import os
import sys
import tempfile
import time
import traceback
from itertools import count, permutations

import psutil

from kbbuilder.cli import main
from kbbuilder.graph import Transaction

PEOPLE = ["Ingrid Solberg", "Priya Raman"]
FIRMS = ["Halden Marine Inc.", "Voltara Batteries Ltd."]


class Job:
    def __init__(self, *arguments, before=lambda: None):
        """`before` runs in the new process."""
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.pid = os.fork()
        if self.pid:
            return
        status = 99
        try:
            sys.stdout = sys.stderr = self._log
            before()
            main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        except BaseException:
            traceback.print_exc()
        finally:
            self._log.flush()
            os._exit(status)

    def finish(self):
        """The exit status, or minus the signal that killed it. All that it printed is then in `log`."""
        process = psutil.Process(self.pid)
        try:
            return process.wait(600)
        except psutil.TimeoutExpired:
            process.kill()
            raise
        finally:
            with self._log:
                self._log.seek(0)
                self.log = self._log.read()


def after_query(name, number, action):
    """A replacement for `Transaction.run` that acts in the middle of a transaction. No name stands for any."""
    run, counter = Transaction.run, count(1)

    def run_then_act(tx, query, /, **parameters):
        rows = run(tx, query, **parameters)
        if name in (None, query) and next(counter) == number:
            action()
        return rows

    return run_then_act


def until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def story(rng):
    """The same five entities, in any order."""
    (one, other), (firm, owner) = rng.sample(PEOPLE, 2), rng.sample(FIRMS, 2)
    sentences = [
        rng.choice([f"{one} works for {firm}", f"{firm} was founded by {one}.", f"{one} is the CEO of {firm}"]),
        rng.choice([f"{other} was born in Oslo.", f"{other} lives in Oslo.", f"In Oslo, {other} spoke of {owner}"]),
        rng.choice([f"{owner} bought {firm}", f"{owner} is headquartered in Oslo."]),
    ]
    return "\n\n".join(rng.sample(sentences, 3))


def write_table(path, stories):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *stories])
    return path


def teach(kb, outside):
    """Gives a knowledge base a config, a gazetteer that is kept outside it, verdicts and a trained model."""
    (outside / "names.csv").write_text("id,name,type,aliases\nQ1,Halden Marine Inc.,ORG,HMI\n")
    (kb.folder / "kbbuilder.toml").write_text(
        f'[text]\ngazetteer = "{outside / "names.csv"}"  # ours\n[training]\nword_vectors = ""\n'
        '[relations.supplies]\nhead = ["ORG"]\ntail = ["ORG"]\n'
    )
    rows = [
        {"sentence": f"{head} {verb} {tail}", "head": head, "tail": tail, "relation": relation}
        for verb, relation in (("ships parts to", "supplies"), ("sued", "none"))
        for head, tail in permutations(["Norvik Corp.", "Altena Inc.", "Brandor Ltd.", "Corvane Inc.", "Eskil Ltd."], 2)
    ]
    (outside / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    kb.import_file(outside / "labels.jsonl")
    assert kb.train(extractors=["supervised"]).outcome("supervised").state == "trained"
    return ("taught", "HMI ships parts to Rastel Corp.")
