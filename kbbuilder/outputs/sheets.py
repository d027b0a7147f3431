"""Questions as a spreadsheet for a person to fill in."""

import codecs
import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from kbbuilder.errors import UsageError
from kbbuilder.outputs.tables import spreadsheet_text
from kbbuilder.records.review import Question
from kbbuilder.records.sheet import COLUMNS, key_of, shown

_WIDTHS = dict(zip("ABCDEF", (14, 45, 100, 18, 30, 8), strict=True))
_HELP = "yes, no, reverse, none (no relation at all), or the name of the right relation. Leave it empty to skip."


def sheet_writer_for(path: Path) -> Callable[[Sequence[Question], BinaryIO], None]:
    if writer := {".csv": _write_csv, ".xlsx": _write_xlsx}.get(path.suffix.lower()):
        return writer
    raise UsageError(f"cannot write questions to {path.name}; end its name with .xlsx or .csv")


def _row(question: Question) -> list[str]:
    cells = shown(question) | {"answer": "", "key": key_of(question)}
    return [spreadsheet_text(cells[column]) for column in COLUMNS]


def _write_csv(questions: Sequence[Question], file: BinaryIO) -> None:
    csv.writer(codecs.getwriter("utf-8-sig")(file)).writerows([COLUMNS, *map(_row, questions)])


def _write_xlsx(questions: Sequence[Question], file: BinaryIO) -> None:
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Review"
    sheet.append(COLUMNS)
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for number, question in enumerate(questions, 2):
        for place, text in enumerate(_row(question), 1):
            cell = sheet.cell(number, place, text or None)
            cell.alignment = Alignment(vertical="top", wrap_text=COLUMNS[place - 1] in ("claim", "sentence"))
    for letter, width in _WIDTHS.items():
        sheet.column_dimensions[letter].width = width
    choices = DataValidation(type="list", formula1='"yes,no,reverse,none"', allow_blank=True, prompt=_HELP)
    choices.showErrorMessage, choices.showInputMessage = False, True
    choices.add(f"A2:A{len(questions) + 2}")
    sheet.add_data_validation(choices)
    sheet.auto_filter.ref = sheet.dimensions
    sheet.freeze_panes = "A2"
    book.save(file)
