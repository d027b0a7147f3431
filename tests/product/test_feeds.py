"""A document's identity is not its content."""

import csv

import pytest

from kbbuilder.errors import InputError
from kbbuilder.sources import ReadOptions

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
