"""A document's identity is not its content."""

import csv

import pytest

from kbbuilder.errors import InputError
from kbbuilder.records import Document
from kbbuilder.sources import ReadOptions
from kbbuilder.usecases.building import ingest, parsing

OSLO = "Ingrid Solberg was born in Oslo."
TRONDHEIM = "Ingrid Solberg was born in Trondheim."
TURIN = "Sofia Marchetti was born in Turin."
CHENNAI = "Priya Raman was born in Chennai."


def table(path, key="id", **stories):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        rows = [(f"https://example.org/{id}" if key == "url" else id, text) for id, text in stories.items()]
        csv.writer(file).writerows([(key, "text"), *rows])
    return path


@pytest.mark.slow
def test_three_nights_of_a_feed_with_overlap_and_a_correction(kb, snapshot, wipe, triples, tmp_path):
    feed = ReadOptions(source="wire")
    nights = [{"a": OSLO, "b": TURIN}, {"b": TURIN, "c": CHENNAI}, {"a": TRONDHEIM, "c": CHENNAI}]
    reports = [kb.build(table(tmp_path / f"{n}.csv", **night), feed).ingest for n, night in enumerate(nights)]
    assert [(r.added, r.updated, r.unchanged, r.missing) for r in reports] == [(2, 0, 0, 0), (1, 0, 1, 0), (0, 1, 1, 0)]
    assert {tail for _, _, tail in triples("born_in")} == {"Trondheim", "Turin", "Chennai"}
    after_three = snapshot()
    wipe()
    kb.build(table(tmp_path / "all.csv", a=TRONDHEIM, b=TURIN, c=CHENNAI), feed)
    assert snapshot() == after_three


def test_of_two_files_with_one_url_the_later_name_wins_in_any_order(kb, triples, tmp_path):
    first = table(tmp_path / "2024-01-01.csv", "url", a=OSLO)
    second = table(tmp_path / "2024-01-02.csv", "url", a=TRONDHEIM)
    assert kb.build([second, first]).ingest.added == 1
    assert kb.build([first, second]).ingest.unchanged == 1
    assert triples() == {("Ingrid Solberg", "born_in", "Trondheim")}


def test_a_clash_is_named_and_ends_alike_in_any_order_of_runs(kb, cli, snapshot, wipe, triples, tmp_path):
    loser, winner = table(tmp_path / "a.csv", "url", x=OSLO), table(tmp_path / "b.csv", "url", x=TRONDHEIM)
    kb.build(loser)
    alone, graphs = snapshot(), []
    for runs in ([[loser, winner]], [[loser], [winner]], [[winner], [loser], [loser]]):
        wipe()
        said = [cli("build", *paths).stderr for paths in runs][-1]
        assert f"https://example.org/x has a different text in {loser} than in {winner}" in said
        graphs.append(snapshot())
    assert graphs[0] == graphs[1] == graphs[2]
    assert triples() == {("Ingrid Solberg", "born_in", "Trondheim")}
    assert (kb.plan_removal(winner).updated, kb.remove(winner)) == (1, 0)
    assert snapshot() == alone


@pytest.mark.parametrize("synced", ["the winner", "both"])
def test_a_url_falls_back_when_its_winner_drops_it(kb, triples, tmp_path, synced):
    table(tmp_path / "docs/a.csv", "url", x=OSLO)
    winner = table(tmp_path / "docs/b.csv", "url", x=TRONDHEIM, y=TURIN)
    kb.ingest(winner.parent)
    table(winner, "url", y=TURIN)
    report = kb.build(winner.parent if synced == "both" else winner, sync=True).ingest
    assert (report.updated, report.removed, report.clashes) == (1, 0, [])
    assert {tail for _, _, tail in triples("born_in")} == {"Oslo", "Turin"}


@pytest.fixture
def texts(cypher):
    return lambda: {row["text"] for row in cypher("MATCH (d:Document) RETURN d.text AS text")}


@pytest.mark.parametrize("loss", ["file", "row"])
def test_a_correction_that_has_vanished_stays_until_sync(kb, texts, tmp_path, loss):
    first = table(tmp_path / "wire/14.csv", "url", x=OSLO, y=TURIN)
    second = table(tmp_path / "wire/15.csv", "url", x=TRONDHEIM)
    kb.ingest(first.parent)
    second.unlink() if loss == "file" else table(second, "url", y=TURIN)
    assert kb.plan(first.parent).missing == 1
    report = kb.ingest(first.parent)
    assert (report.updated, report.missing_names) == (0, [f"https://example.org/x ({second})"])
    assert (kb.ingest(first, sync=True).updated, texts()) == (0, {TRONDHEIM, TURIN})
    assert (kb.ingest(first.parent, sync=True).updated, texts()) == (1, {OSLO, TURIN})


def test_sync_keeps_a_correction_whose_table_is_cut_to_its_header(kb, texts, tmp_path):
    table(tmp_path / "wire/14.csv", "url", x=OSLO)
    second = table(tmp_path / "wire/15.csv", "url", x=TRONDHEIM)
    kb.ingest(second.parent)
    report = kb.ingest(table(second, "url").parent, sync=True)
    assert ([each.source for each in report.refused], texts()) == ([str(second)], {TRONDHEIM})


def test_a_correction_made_while_its_folder_moves_is_used(kb, texts, tmp_path):
    kb.ingest(old := table(tmp_path / "wire/14.csv", "url", x=OSLO))
    new = table(old.parent.rename(tmp_path / "archive") / old.name, "url", x=TRONDHEIM)
    assert (kb.ingest(new).clashes, texts()) == ([], {TRONDHEIM})


def test_a_text_that_is_refused_wins_no_clash(kb, triples, tmp_path):
    german = "Die Stadt liegt an der Elbe und ist seit vielen Jahren für ihren Hafen und die alten Häuser bekannt. " * 4
    report = kb.build([table(tmp_path / "a.csv", "url", x=OSLO), table(tmp_path / "b.csv", "url", x=german)]).ingest
    assert (report.added, len(report.refused), triples()) == (1, 1, {("Ingrid Solberg", "born_in", "Oslo")})


def test_a_record_that_two_files_hold_does_not_depend_on_which_came_first(kb, snapshot, wipe, tmp_path):
    files = [table(tmp_path / name, "url", a=OSLO) for name in ("one.csv", "two.csv")]
    graphs = []
    for order in (files, files[::-1]):
        wipe()
        for file in order:
            kb.build(file)
        graphs.append(snapshot())
    assert graphs[0] == graphs[1]


def test_records_missing_from_a_table_are_kept_unless_synced(kb, tmp_path):
    path = table(tmp_path / "news.csv", a=OSLO, b=TURIN)
    kb.ingest(path)
    table(path, b=TURIN)
    assert (kb.ingest(path).missing, kb.status().documents) == (1, 2)
    assert (kb.ingest(path, sync=True).removed, kb.status().documents) == (1, 1)


def test_sync_mirrors_a_folder_but_spares_what_it_could_not_read(kb, tmp_path):
    folder = tmp_path / "docs"
    table(folder / "kept.csv", a=OSLO)
    gone = table(folder / "gone.csv", b=TURIN)
    broken = folder / "broken.json"
    broken.write_text(f'[{{"id": 1, "text": "{CHENNAI}"}}]')
    kb.ingest(folder)
    gone.unlink()
    broken.write_text('[{"id": 1, "te')
    report = kb.ingest(folder, sync=True)
    assert (report.removed, len(report.refused), kb.status().documents) == (1, 1, 2)


def test_sync_refuses_a_source_that_is_suddenly_empty(kb, tmp_path):
    path = table(tmp_path / "disk" / "news.csv", a=OSLO)
    kb.ingest(path.parent)
    path.unlink()
    with pytest.raises(InputError):
        kb.ingest(path.parent, sync=True)
    assert kb.status().documents == 1


def test_sync_of_a_feed_removes_nothing_if_one_of_its_files_is_broken(kb, tmp_path):
    files = [table(tmp_path / "a.csv", a=OSLO), table(tmp_path / "b.csv", b=TURIN)]
    kb.ingest(files, ReadOptions(source="wire"))
    files[1].write_text("")
    assert kb.ingest(files, ReadOptions(source="wire"), sync=True).removed == 0
    assert kb.ingest(files[0], ReadOptions(source="wire"), sync=True).removed == 1


def test_sync_spares_a_file_that_is_there_but_was_not_read(kb, tmp_path):
    table(tmp_path / "docs" / "a.csv", a=OSLO)
    (tmp_path / "docs" / "notes.log").write_text(TURIN)
    kb.ingest(tmp_path / "docs" / "notes.log", ReadOptions(format="text"))
    assert (kb.ingest(tmp_path / "docs", sync=True).removed, kb.status().documents) == (0, 2)


@pytest.mark.parametrize("first", [0, 1])
def test_a_record_stays_until_the_last_file_that_holds_it_goes(kb, snapshot, wipe, tmp_path, first):
    files = [table(tmp_path / name, "url", a=OSLO) for name in ("one.csv", "two.csv")]
    kb.build(files[1 - first])
    alone = snapshot()
    wipe()
    kb.build(files)
    assert kb.remove(files[first]) == 0
    assert snapshot() == alone
    assert kb.remove(files[1 - first]) == 1


def test_a_record_that_moves_to_another_file_goes_with_it(kb, tmp_path):
    files = [table(tmp_path / "a.csv", "url", x=TURIN), table(tmp_path / "b.csv", "url", y=OSLO, z=CHENNAI)]
    kb.ingest(files)
    kb.ingest([table(files[0], "url", x=TURIN, y=OSLO), table(files[1], "url", z=CHENNAI)])
    assert [kb.remove(file) for file in files] == [2, 1]


def test_a_slow_job_does_not_overwrite_a_correction(kb, add, triples, monkeypatch):
    def overtaken(models, batch):
        monkeypatch.setattr(ingest, "parse_new", parsing.parse_new)
        add(extract=False, a=TRONDHEIM)
        return parsing.parse_new(models, batch)

    monkeypatch.setattr(ingest, "parse_new", overtaken)
    [refusal] = kb.ingest_documents([Document.of_record("test", "a", OSLO)]).refused
    kb.extract()
    assert "another job" in refusal.reason
    assert triples() == {("Ingrid Solberg", "born_in", "Trondheim")}


def test_a_name_that_is_a_feed_and_a_folder_removes_neither(kb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kb.ingest(table(tmp_path / "wire" / "a.csv", a=OSLO))
    kb.ingest(table(tmp_path / "b.csv", b=TURIN), ReadOptions(source="wire"))
    with pytest.raises(InputError, match="more than one"):
        kb.remove("wire")
    assert (kb.remove("./wire"), kb.remove("wire")) == (1, 1)


def test_names_that_are_not_unicode_work_or_are_named(kb, add, cli, tmp_path):
    path = tmp_path / "caf\udce9.txt"
    path.write_text(OSLO)
    kb.ingest(path)
    add(**{"a\ud83d": f"Hi \ud83d. {TURIN}"})
    assert "not valid Unicode" in cli("entity", "search", "caf\udce9", status=1).stderr
    assert kb.remove([path, "a\ufffd"]) == 2
