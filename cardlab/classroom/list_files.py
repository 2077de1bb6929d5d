"""The students in a course site's export, or in a list of names. All else in it is passed over."""

import re
from hashlib import sha256

from cardlab.classroom import sheets
from cardlab.classroom.classes import MOST_STUDENTS, tidy
from cardlab.classroom.sheets import Sheet
from cardlab.core.errors import CardlabError, quote
from cardlab.storage.records import ClassList, ListedStudent

_WHOLE = "student", "fullname", "name", "studentname", "names", "students"
_FIRST = "firstname", "givenname", "forename", "first"
_LAST = "lastname", "surname", "familyname", "last"
# A student's ids, the surest first. An email address is kept only as a digest.
_IDS = {
    "canvas": (),
    "school": ("sisuserid", "idnumber", "studentid", "studentnumber"),
    "login": ("sisloginid", "username", "login", "userid"),
    "email": ("emailaddress", "email"),
    "moodle": ("identifier",),
}
KINDS = tuple(_IDS)
_OTHER = "id", "section", "grade", "maximumgrade"
HEADINGS = {*_WHOLE, *_FIRST, *_LAST, *_OTHER, *(name for each in _IDS.values() for name in each)}
_LONGEST = 100
_ADVICE = "Give one name on each line, or a table with headings, such as Name and ID."


def read(data: bytes, salt: str) -> ClassList:
    """The students. The maximum mark is 0 unless it is a Moodle worksheet."""
    sheet = sheets.read(data, HEADINGS)
    found: list[ListedStudent] = []
    seen: dict[tuple[str, str], ListedStudent] = {}
    if len(sheet.rows) > 3 * MOST_STUDENTS:
        raise CardlabError(f"A class has {MOST_STUDENTS} students at most.")
    for number, row in sheet.rows:
        try:
            if not (student := student_in(sheet, row, salt) if sheet.header else _named(row)):
                continue
            ids = [each for each in student.ids.items() if each[0] != "email"]
            if not (twin := next((seen[each] for each in ids if each in seen), None)):
                found.append(student)
                seen |= dict.fromkeys(ids, student)
            elif (twin.name, twin.ids) != (student.name, student.ids):
                raise CardlabError(f"It has an id that {twin.name} has too.")
        except CardlabError as error:
            raise CardlabError(f"Row {number}: {error} Nobody was added.") from None
    if not found:
        raise CardlabError(f"There are no students in it. {_ADVICE}")
    titled = (re.fullmatch(r"(.+) \(\d+\)", heading) for heading in sheet.header)
    columns = {each[1]: each[0] for each in titled if each and "canvas" in found[0].ids}
    return ClassList(found, maximum_of(sheet) or 0, columns)


def maximum_of(sheet: Sheet) -> float | None:
    given = (sheet.cell(row, "maximumgrade") for _, row in sheet.rows if row != sheet.header)
    return next((sheets.number(text, "Maximum Grade") for text in given if text), None)


def student_in(sheet: Sheet, row: list[str], salt: str) -> ListedStudent | None:
    """None for a row that is about no student."""
    if sheet.column(*_WHOLE, *_LAST) is None:
        raise CardlabError(f"No column has the students’ names. {_ADVICE}")
    if [sheets.plain(cell) for cell in row] == [sheets.plain(cell) for cell in sheet.header]:
        return None
    if "".join(row[len(sheet.header) :]).strip():
        if len(sheet.header) == 1:
            return _named(row)
        raise CardlabError("It has more cells than there are headings. Quote a name with a comma.")
    # Beside a surname, a column headed Name holds the first name.
    first = sheet.cell(row, *_FIRST) or sheet.cell(row, "name")
    name = f"{first} {last}".strip() if (last := sheet.cell(row, *_LAST)) else ""
    name = name or sheet.cell(row, *_WHOLE) or first
    ids = _ids(sheet, row, salt)
    if not ids and (not name or "pointspossible" in sheets.plain(name)):
        return None
    if name == "Student, Test" and "school" not in ids:  # Canvas's own, for a teacher's preview
        return None
    if not name:
        raise CardlabError("It has an id and no name.")
    if not ids and any(sheet.column(*each) is not None for each in (("id",), ("identifier",))):
        raise CardlabError(f"{quote(name)} has no id. Give one, or take the row out.")
    return ListedStudent(tidy(name, "a name", _LONGEST), ids, sheet.cell(row, "section")[:_LONGEST])


def _ids(sheet: Sheet, row: list[str], salt: str) -> dict[str, str]:
    ids = {kind: sheet.cell(row, *headings) for kind, headings in _IDS.items()}
    is_canvas = sheet.column("section") is not None and sheet.column("student", *_LAST) is not None
    plain = "canvas" if is_canvas else "school"
    ids[plain] = ids[plain] or sheet.cell(row, "id").removesuffix(".0")
    if participant := re.fullmatch(r"participant\s*(\d+)", ids["moodle"], re.IGNORECASE):
        ids["moodle"] = participant[1]
    else:
        ids["school"], ids["moodle"] = ids["school"] or ids["moodle"], ""
    if ids["email"]:
        ids["email"] = sha256(f"{salt} {ids['email'].casefold()}".encode()).hexdigest()[:16]
    for given in ids.values():
        if len(given) > _LONGEST or re.fullmatch(r"\d[.,]\d+E\+\d+", given, re.IGNORECASE):
            raise CardlabError(f"{quote(given)} is no id. A spreadsheet may have changed it.")
    if ids["canvas"] and not ids["canvas"].isdecimal():
        raise CardlabError(f"Canvas’s ID is a whole number, not {quote(ids['canvas'])}.")
    return {kind: given for kind, given in ids.items() if given}


def _named(row: list[str]) -> ListedStudent:
    """A line by itself, which may be `Lovelace, Ada`."""
    cells = [cell for cell in row if cell.strip()]
    name = ", ".join(cells)
    if len(cells) > 3 or re.search(r"[\t;|@]|, *\d|^\d+,", name):
        raise CardlabError(f"{quote(name)} is more than a name. {_ADVICE}")
    return ListedStudent(tidy(name, "a name", _LONGEST), {})
