import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STATES_A_CAUSE = re.compile(r"(?<!not )cause|induced|led to|due to|after taking")


def review(kb):
    """Answers as a careful reader would."""
    session = kb.review()
    for question in session:
        session.answer("accept" if STATES_A_CAUSE.search(question.sentence) else "reject")
        if session.answered == 30:
            break
    return ""


@pytest.mark.slow
def test_the_tutorials_commands_print_what_it_shows(kb, cli, triples, monkeypatch):
    monkeypatch.chdir(ROOT)
    config = printed = earlier = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", Path("docs/tutorial.md").read_text("utf-8"), re.DOTALL):
        if language == "toml":
            config += block
            (kb.folder / "kbbuilder.toml").write_text(config, "utf-8")
        elif language == "sh":
            earlier += printed
            commands = (shlex.split(line)[1:] for line in block.splitlines())
            printed = "".join(review(kb) if each == ["review"] else cli(*each).stdout for each in commands)
            print(printed)
        else:
            for line in block.splitlines():
                assert line.casefold() in printed.casefold()
                assert line not in earlier, "each step should show something new"
    pairs = {(head.lower(), tail.lower()) for head, _, tail in triples()}
    assert len(pairs) >= 20
    assert pairs.isdisjoint({("aspirin", "insomnia"), ("quinine", "malaria"), ("salbutamol", "asthma")})
