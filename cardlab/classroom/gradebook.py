"""A row for each student, as a workbook or as CSV."""

from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO

from cardlab.classroom.classes import Student
from cardlab.classroom.deals import SetDeal
from cardlab.classroom.lists import shown_id
from cardlab.classroom.marks import Marks
from cardlab.classroom.register import Register
from cardlab.core.words import listed
from cardlab.storage.records import Mark

Row = list[object]
UNREADABLE = "Some of this student’s records cannot be read, so these figures may be too low."


def table(register: Register, deals: list[SetDeal]) -> list[Row]:
    return [list(_headings(register, deals)), *_rows(register, deals)]


def _headings(register: Register, deals: list[SetDeal]) -> Iterator[str]:
    yield from ("Name", "Number", "Lessons finished", "Questions done", "Exercises right")
    yield from ("Right at once", "Done from a file", "Joined (UTC)", "Note")
    for lesson in register.lessons:
        exercises = sum(question.kind != "prediction" for question in lesson.questions)
        yield f"Lesson {lesson.name}: done of {len(lesson.questions)}"
        yield f"Lesson {lesson.name}: right of {exercises}"
        yield f"Lesson {lesson.name}: from a file"
    for deal in deals:
        yield from (f"{deal.title}: {part}" for part in ("won", "score", "helped", "from a file"))
        yield from [f"{deal.title}: against"] * (deal.game.players > 1)
        yield from (f"{deal.title}: {part}, in {deal.unit}" for part in ("cost of choices", "luck"))


def _rows(register: Register, deals: list[SetDeal]) -> Iterator[Row]:
    for student, scores in register.scores.items():
        row: Row = [student.name, student.number]
        row.append(sum(score.done == score.asked for score in scores))
        row += sum(score.done for score in scores), sum(score.right for score in scores)
        row += sum(score.at_once for score in scores), sum(score.brought for score in scores)
        row.append(f"{datetime.fromtimestamp(student.joined, UTC):%Y-%m-%d %H:%M}")
        row.append(UNREADABLE if student in unreadable(register, deals) else None)
        row += [count for score in scores for count in (score.done, score.right, score.brought)]
        for deal in deals:
            row += _figures(deal.marks.get(student), deal.game.players > 1)
        yield row


def of_assignments(marks: Marks) -> list[Row]:
    """Each assignment's points so far, whether or not it is due, and all that qualifies them."""
    ids = {row.number: shown_id(row) for row in marks.list.students}
    headings = (
        f"{x.title}: {part}" for x in marks.assignments for part in (f"of {x.points:g}", "note")
    )
    rows: list[Row] = [["Name", "Number", "Id", *headings]]
    for student in marks.students:
        rows.append([student.name, student.number, ids.get(student.number)])
        for work, points, _, is_due, decided in (marks.of(x)[student] for x in marks.assignments):
            overruled = [f"Overruled: {decided.note}"] * (decided.points is not None)
            notes = [
                f"{work.state}.",
                *["Not due yet."] * (not is_due),
                work.waiting,
                *work.cautions,
            ]
            rows[-1] += points, " ".join(filter(None, [*notes, *overruled]))
    return rows


def unreadable(register: Register, deals: list[SetDeal]) -> set[Student]:
    """The students whose figures may be too low, as a record of theirs cannot be read."""
    return register.unreadable.union(*(deal.unreadable for deal in deals))


def _figures(mark: Mark | None, has_rivals: bool) -> Row:
    if not (mark and mark.result):
        return [None] * (6 + has_rivals)
    judged = (mark.judgement.cost, mark.judgement.luck) if mark.judgement else (None, None)
    rivals = [listed(mark.result.rivals)] * has_rivals
    return [mark.result.won, mark.result.score, mark.helped, mark.brought, *rivals, *judged]


def as_workbook(rows: list[Row]) -> bytes:
    """Only a workbook can say that 007, 1/2 or =A1 is a name."""
    from xlsxwriter import Workbook

    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:  # so that a full disk does not stop it
        sheet, text = book.add_worksheet("Gradebook"), book.add_format({"num_format": "@"})
        heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        sheet.freeze_panes("B2")
        sheet.set_column(0, 0, 30)
        sheet.set_column(1, len(rows[0]) - 1, 16)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(down, across, cell, text if down else heading)
                else:
                    sheet.write(down, across, cell)
    return file.getvalue()


def as_csv(rows: list[Row]) -> bytes:
    import pandas as pd

    from cardlab.experiments.results import csv_bytes

    frame = pd.DataFrame(rows[1:], columns=list(map(str, rows[0])), dtype=object)
    return csv_bytes(frame.convert_dtypes())  # or a blank turns 2 into 2.0
