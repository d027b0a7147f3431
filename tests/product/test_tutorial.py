import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_tutorials_commands_print_what_it_shows(kb, cli, triples, monkeypatch):
    monkeypatch.chdir(ROOT)
    config = printed = earlier = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", Path("docs/tutorial.md").read_text("utf-8"), re.DOTALL):
        if language == "toml":
            config += block
            (kb.folder / "kbbuilder.toml").write_text(config, "utf-8")
        elif language == "sh":
            earlier += printed
            printed = "".join(cli(*shlex.split(line)[1:]).stdout for line in block.splitlines())
        else:
            for line in block.splitlines():
                assert line in printed
                assert line not in earlier, "each step should show something new"
    assert re.search(r"used_for +combined +[\d.]+", printed)
    heads = {head.lower() for head, _, _ in triples()}
    assert heads.isdisjoint({"decision trees", "target tracking", "wheel slip", "radar data", "benchmark", "funding"})
