"""Marks as the files that Canvas and Moodle import, and marks from other programs' files."""

import time
from collections.abc import Mapping
from typing import Any

from cardlab.classroom import assignments, classes, list_files, lists, sheets
from cardlab.classroom.classes import Student
from cardlab.classroom.marks import Marks
from cardlab.classroom.sheets import Sheet, defused
from cardlab.core.errors import CardlabError, quote
from cardlab.core.words import listed
from cardlab.storage.records import Assignment, BotPage, Class, ListedStudent, Scored, Scores
from cardlab.storage.store import open_store

_MODIFIED = "Last modified (grade)"  # Moodle refuses a worksheet without this column
_CANVAS_IDS = "canvas", "school", "login"
_NBGRADER, _STANDINGS = {"studentid", "score", "maxscore"}, {"bot", "payoff", "rank"}
_NO_WORKSHEET = (
    "Moodle knows students by the numbers in an assignment’s grading worksheet, in English. "
)


def _text(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}"


def _listed(marks: Marks) -> list[tuple[Student, ListedStudent]]:
    """Those on the list, in its order. With no list, everyone."""
    students = {student.number: student for student in marks.students}
    rows = marks.list.students or [ListedStudent(x.name, {}, number=n) for n, x in students.items()]
    return [(students[row.number], row) for row in rows]


def for_canvas(marks: Marks) -> bytes:
    """Canvas matches a column by its id or else its title, and makes one that it does not have."""
    tasks = marks.assignments
    titles = [marks.list.columns.get(task.title, task.title) for task in tasks]
    lines = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["    Points Possible", "", "", "", "", *(_text(x.points) for x in tasks)],
    ]
    known = {x.number: [x.ids.get(kind, "") for kind in _CANVAS_IDS] for x in marks.list.students}
    has_ids = any(map(any, known.values()))
    for student, row in _listed(marks):
        ids = known.get(row.number, [""] * len(_CANVAS_IDS))
        # With no id Canvas takes the first student of that name, who may be someone else.
        name = row.name if any(ids) else lists.file_name(student) if has_ids else student.label
        name = name.replace("Points Possible", "?")
        own = (_text(marks.of(task)[student].final) for task in tasks)
        lines.append([*map(defused, (name, *ids, row.section)), *own])
    return sheets.as_csv(lines)


def _grade(marks: Marks, student: Student, task: Assignment | None, maximum: float) -> str:
    """One assignment's mark or else the total of those that are due, out of Moodle's maximum."""
    points, most = (marks.of(task)[student].final, task.points) if task else marks.total(student)
    return _text(None if points is None else min(maximum, points * maximum / most))


def for_moodle(marks: Marks, task: Assignment | None = None) -> bytes:
    """The worksheet that was last given as the class list, with only the columns that it needs."""
    most = marks.list.maximum
    lines = [
        [f"Participant {row.ids['moodle']}", defused(row.name), grade, _text(most), "-"]
        for student, row in _listed(marks)
        if "moodle" in row.ids
        for grade in [_grade(marks, student, task, most)]
    ]
    if not lines:
        raise CardlabError(f"{_NO_WORKSHEET}Add one as the class list, or fill one in under Marks.")
    return sheets.as_csv([["Identifier", "Full name", "Grade", "Maximum Grade", _MODIFIED], *lines])


def filled_in(taught: Class, marks: Marks, task: Assignment | None, worksheet: bytes) -> bytes:
    """A Moodle worksheet as it came, but for its grades."""
    sheet = sheets.read(worksheet, list_files.HEADINGS)
    grade, most = sheet.column("grade"), list_files.maximum_of(sheet)
    if grade is None or not most or sheet.column("identifier") is None:
        raise CardlabError(f"{_NO_WORKSHEET}This file is not one.")
    lines = [row + [""] * (len(sheet.header) - len(row)) for _, row in sheet.rows]
    given = [(row, one) for row in lines if (one := list_files.student_in(sheet, row, taught.code))]
    students = {row.number: student for student, row in _listed(marks)}
    found = lists.recognised([one for _, one in given], [row for _, row in _listed(marks)])
    if unknown := [one.name for (_, one), row in zip(given, found, strict=True) if not row]:
        raise CardlabError(
            f"The class list does not say who these are: {listed(unknown[:10])}. Add this "
            "worksheet to the class list first."
        )
    for (line, _), row in zip(given, filter(None, found), strict=True):
        line[grade] = _grade(marks, students[row.number], task, most) or line[grade]
    return sheets.as_csv([sheet.header, *lines])


def bring_in(taught: Class, task: Assignment, data: bytes) -> None:
    """Take an assignment's marks from `cardlab tournament --out`, or from `nbgrader export`."""
    wanted = _STANDINGS if task.kind == "bot" else _NBGRADER
    sheet = sheets.read(data, wanted)
    if any(sheet.column(name) is None for name in wanted):
        command = "cardlab tournament --out" if task.kind == "bot" else "nbgrader export"
        raise CardlabError(f"This is not a file from {command}.")
    if len(sheet.rows) > 20 * classes.MOST_STUDENTS:
        raise CardlabError("This file has too many rows for one class.")
    scores = _standings(sheet, task) if task.kind == "bot" else _problem_set(sheet, task)
    with open_store().transaction():
        key = assignments.key_of(taught, assignments.numbered(taught, task.number))
        classes.delete_under(key, BotPage)
        open_store().put(key, scores)


def _problem_set(sheet: Sheet, task: Assignment) -> Scores:
    names = {sheet.cell(row, "assignment") for _, row in sheet.rows}
    chosen = [x for x in names if len(names) == 1 or sheets.plain(x) == sheets.plain(task.title)]
    if len(chosen) != 1:
        raise CardlabError(
            f"This file has {listed(sorted(map(quote, names))) or 'no marks'}. Give the assignment "
            "one of those titles, or export one alone with --CsvExportPlugin.assignment."
        )
    scored = []
    for number, row in sheet.rows:
        if sheet.cell(row, "assignment") == chosen[0]:
            score, most = (
                sheets.number(sheet.cell(row, x), f"Row {number}’s score")
                for x in ("score", "maxscore")
            )
            given = sheet.cell(row, "studentid")
            figures = {"score": f"{score:g} of {most:g}"}
            share = min(1, max(0, score / most)) if most else None
            scored.append(Scored(given, share, id=given, figures=figures))
    return Scores(time.time(), scored)


def _standings(sheet: Sheet, task: Assignment) -> Scores:
    rows = []
    for number, row in sheet.rows:
        line: dict[str, Any] = {
            x: sheet.cell(row, x) for x in ("bot", "id", "error", "notes", "evidence")
        }
        for name in ("payoff", "rank"):
            text = sheet.cell(row, name).lstrip("'")
            line[name] = sheets.number(text, f"Row {number}’s {name}") if text else None
        rows.append(line)
    payoffs = {row["bot"]: row["payoff"] for row in rows}
    if None in (payoffs.get("random"), payoffs.get(task.target)):
        raise CardlabError(f"Run the tournament with --bot random --bot {task.target}.")
    found = []
    for line in rows:
        figures = {"payoff": f"{line['payoff']:.3f}"} if line["rank"] else {}
        late = "LATE" in line["notes"] or line["bot"].endswith(lists.LATE)
        found.append(scored_bot(line, payoffs, task, figures, id=line["id"], late=late))
    ours = [each for each in found if each.name in ("random", task.target)]
    return Scores(time.time(), [each for each in found if each not in ours], ours)


def scored_bot(
    row: Mapping[Any, Any],
    payoffs: Mapping[str, float],
    task: Assignment,
    figures: dict[str, str],
    **who: Any,
) -> Scored:
    """A bot earns the share of the way that it has come from `random` to the target."""
    texts = {
        x: row[x] if isinstance(row.get(x), str) else "" for x in ("error", "notes", "evidence")
    }
    least, most = payoffs["random"], payoffs[task.target]
    share: float | None = 0
    if figures:
        share = min(1, max(0, (row["payoff"] - least) / (most - least))) if most > least else None
    told = f"{texts['error']} {texts['notes']}".strip()
    rank = int(row["rank"]) if figures else 0
    return Scored(
        row["bot"], share, rank=rank, figures=figures, told=told, evidence=texts["evidence"], **who
    )
