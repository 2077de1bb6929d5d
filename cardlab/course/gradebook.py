"""A row for each student, as a workbook or as CSV."""

from collections.abc import Iterator
from io import BytesIO

from cardlab.course.deals import SetDeal
from cardlab.course.register import Register

Row = list[object]


def table(register: Register, deals: list[SetDeal]) -> list[Row]:
    return [list(_headings(register, deals)), *_rows(register, deals)]


def _headings(register: Register, deals: list[SetDeal]) -> Iterator[str]:
    yield from ("Name", "Number", "Lessons finished", "Questions done", "Exercises right")
    yield "Right at once"
    for lesson in register.lessons:
        exercises = sum(question.kind != "prediction" for question in lesson.questions)
        yield f"Lesson {lesson.name}: done of {len(lesson.questions)}"
        yield f"Lesson {lesson.name}: right of {exercises}"
    for deal in deals:
        yield from (f"{deal.title}: {part}" for part in ("won", "score", "helped"))
        yield from (f"{deal.title}: {part}, in {deal.unit}" for part in ("cost of choices", "luck"))


def _rows(register: Register, deals: list[SetDeal]) -> Iterator[Row]:
    for student, scores in register.scores.items():
        row: Row = [student.name, student.number]
        row.append(sum(score.done == score.asked for score in scores))
        row += sum(score.done for score in scores), sum(score.right for score in scores)
        row.append(sum(score.at_once for score in scores))
        row += [count for score in scores for count in (score.done, score.right)]
        for deal in deals:
            mark = deal.marks.get(student, {})
            row += [mark.get(part) for part in ("won", "score", "helped", "cost", "luck")]
        yield row


def as_workbook(rows: list[Row]) -> bytes:
    """Only a workbook can say that 007, 1/2 or =A1 is a name."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book, file = Workbook(), BytesIO()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Gradebook", "B2"
    for row in rows:
        sheet.append(row)
    for cell in sheet["A"]:
        cell.data_type, cell.number_format = "s", "@"
    for cell in sheet[1]:
        cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        sheet.column_dimensions[cell.column_letter].width = 16 if cell.column > 1 else 30
    book.save(file)
    return file.getvalue()


def as_csv(rows: list[Row]) -> bytes:
    import pandas as pd

    from cardlab.experiments.results import csv_bytes

    return csv_bytes(pd.DataFrame(rows[1:], columns=list(map(str, rows[0])), dtype=object))
