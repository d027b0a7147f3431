CAUSES = 'builtin_relations = false\n[relations.causes]\nhead = ["DRUG"]\ntail = ["{}"]\n'
PATTERN = 'patterns = ["{head} causes {tail}"]\n'


def test_build_and_status_say_why_a_relation_cannot_be_found(kb, cli, configure, tmp_path):
    def reason(config):
        configure(config)
        return kb.status().unfindable.get("causes")

    assert kb.status().unfindable == {}
    configure(CAUSES.format("COMPANY"))
    (tmp_path / "note.txt").write_text("Ada Roe founded Roe Instruments in Oslo.")
    for printed in (cli("build", tmp_path / "note.txt").stdout, cli("status").stdout):
        [line] = (line for line in printed.splitlines() if line.startswith("causes cannot be found: "))
        assert all(each in line for each in ("[entities.DRUG]", "type COMPANY; write ORG", "nothing to be found by"))

    assert "concepts = true" in reason(CAUSES.format("CONCEPT") + PATTERN)
    described = reason(CAUSES.format("ORG") + PATTERN + '[entities.DRUG]\ndescription = "a drug"')
    assert described == "the type DRUG is described but has not been learnt; run `kbbuilder train`."
    (kb.folder / "drugs.csv").write_text("name,type\naspirin,DRUG\n")
    listed = 'text.gazetteer = "drugs.csv"\n' + CAUSES.format("ORG")
    assert reason(listed + PATTERN) is None

    seeded = listed + 'seeds = [["aspirin", "Roe Instruments"]]'
    assert reason(seeded) == "its seeds have not been learnt; run `kbbuilder train`."
    kb.train()
    assert reason(seeded).startswith("`kbbuilder train` could not learn it: no sentence links")
