"""The pages of a term: assignments, marks, join codes and a class's tournament."""

from typing import Any

from msgspec.structs import replace
from tornado.web import Finish

from cardlab.catalogue import catalogue
from cardlab.classroom import assignments, classes, deals, gradebook, lists, mark_files, tournament
from cardlab.classroom.classes import Student
from cardlab.classroom.marks import Marks
from cardlab.classroom.register import Register
from cardlab.classroom.sheets import number as read_number
from cardlab.core.chance import read_seed
from cardlab.core.errors import CardlabError
from cardlab.course import practice
from cardlab.course.outline import outlines
from cardlab.server.class_handlers import WORKBOOK, ClassPage, TeachersPage
from cardlab.storage.records import Assignment, Class, SiteDownload, TournamentRun
from cardlab.storage.store import open_store
from cardlab.tournaments import confinement

_CSV = "text/csv; charset=utf-8"


class TermPage(ClassPage):
    def task(self, taught: Class, number: str) -> Assignment:
        try:
            return assignments.numbered(taught, int(number))
        except CardlabError as error:
            self.refuse(404, "There is no such assignment", str(error))

    def show_mark(self, taught: Class, task: Assignment, student: Student, **about: Any) -> None:
        """One student's mark, and all that lies behind it."""
        register = Register(taught, self.folder, [student] * bool(student.user))
        marks = Marks(taught, register, student)
        played = [
            x
            for x in deals.marked(taught, [student])
            if (x.game.name, x.seed) == (task.game, task.seed)
        ]
        self.show(
            "mark",
            task.title,
            taught=taught,
            task=task,
            student=student,
            earned=marks.of(task)[student],
            answers=marks.answers(task, student),
            lessons={lesson.name: lesson for lesson in register.lessons},
            questions={(x.name, each.id): each for x in register.lessons for each in x.questions},
            played=played[0].marks.get(student) if played and task.kind == "deal" else None,
            handed=marks.handed(task, student),
            scores=marks.scores(task),
            scored=marks.scored(task)[student.number],
            games=catalogue(),
            topics=practice.TOPICS,
            **about,
        )

    def give_bot_page(self, taught: Class, task: Assignment, student: Student) -> None:
        """It quotes a student's errors, so it gets no cookie and none of the site's storage."""
        own = Marks(taught, Register(taught, self.folder, []), student).scored(task)[student.number]
        place = next((at for at, _ in own if str(at) == self.get_argument("page")), None)
        if place is None or not (page := tournament.page_of(taught, task, place)):
            self.refuse(404, "There is no such page", "The tournament may have been run again.")
        self.set_header("Content-Security-Policy", "sandbox allow-scripts allow-downloads")
        self.write(page)


class OwnMark(TermPage):
    def view(self, *parts: str) -> None:
        taught = self.found(parts[0])
        if not (student := self.student_here(taught)):
            self.refuse(403, "You are not in this class", "Join it first, or type your key.")
        if self.get_argument("page", ""):
            self.give_bot_page(taught, self.task(taught, parts[1]), student)
        else:
            self.show_mark(taught, self.task(taught, parts[1]), student, is_teacher=False)


class Standings(TermPage):
    def view(self, *parts: str) -> None:
        taught = self.projected(parts[0])
        task, marks = self.task(taught, parts[1]), Marks(taught, Register(taught, self.folder, []))
        scores, is_named = marks.scores(task), parts[2] == "/names"
        labels = {student.number: student.label for student in marks.students}
        rows = [(f"Our {each.name}", each, True) for each in (scores.baselines if scores else [])]
        for each in scores.scored if scores else []:
            name = labels.get(marks.whose(task, each) or 0, each.name) if is_named else "A student"
            rows += [(name, each, False)] * bool(each.rank)
        rows.sort(key=lambda row: row[1].rank)
        self.show("standings", task.title, "screen", task=task, rows=rows, is_named=is_named)


class OneMark(TeachersPage, TermPage):
    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        task, student = self.task(taught, parts[1]), self.student(taught, parts[2])
        if self.get_argument("page", ""):
            self.give_bot_page(taught, task, student)
        else:
            self.show_mark(taught, task, student, is_teacher=True)

    def do_give_time(self, name: str, number: str, student: str) -> None:
        taught, due = self.taught(name), None if self.typed("undo") else self.typed_moment("due")
        assignments.give_time(taught, int(number), self.student(taught, student).number, due)

    def do_overrule(self, name: str, number: str, student: str) -> None:
        taught = self.taught(name)
        points = None if self.typed("undo") else read_number(self.typed("points"), "The mark")
        whose = self.student(taught, student).number
        assignments.overrule(taught, int(number), whose, points, self.typed("note"))


class NewAssignment(TeachersPage):
    def view(self, *parts: str) -> None:
        self.show(
            "assign",
            "Set an assignment",
            taught=self.taught(parts[0]),
            lessons=outlines(self.folder),
            chosen=self.get_body_arguments("lessons"),
            topics=practice.TOPICS,
            games=[(name, kind.title) for name, kind in catalogue().items()],
        )

    def do_assign(self, name: str) -> str:
        taught, kind = self.taught(name), self.typed("kind")
        task = Assignment(kind="file", **self.typed_terms())
        if kind == "lessons":
            lessons = assignments.questions_of(self.get_body_arguments("lessons"), self.folder)
            task = replace(task, kind=kind, lessons=lessons)
        elif kind == "practice":
            count = self.typed_whole("count", "The number of questions")
            task = replace(task, kind=kind, topic=self.typed("topic"), count=count)
        elif kind == "deal":
            seed = read_seed(self.typed("seed")) if self.typed("seed") else -1
            task = replace(task, kind=kind, game=self.typed("game"), seed=seed)
        elif kind == "bot":
            task = replace(task, kind=kind, game=self.typed("game"), target=self.typed("target"))
        elif kind != "file":
            raise CardlabError("Choose what the assignment is.")
        assignments.add(taught, task)
        return f"teach/{taught.code}#assignments"


class OneAssignment(TeachersPage, TermPage):
    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        task = self.task(taught, parts[1])
        readers = None if task.kind in ("lessons", "practice") else list[Student]()
        register = Register(taught, self.folder, readers)
        marks, key = Marks(taught, register), assignments.key_of(taught, task)
        if self.get_argument("download", ""):
            self.give(f"bots-{task.number}.zip", "application/zip", tournament.as_zip(marks, task))
            return
        self.show(
            "assignment",
            task.title,
            "teacher",
            taught=taught,
            task=task,
            marks=marks,
            lessons={lesson.name: lesson for lesson in register.lessons},
            games=catalogue(),
            topics=practice.TOPICS,
            run=open_store().get(TournamentRun, key),
            progress=self.settings["tournaments"].progress(key),
            has_zip=open_store().has(SiteDownload, key),
            unconfined=confinement.why_unavailable() if task.kind == "bot" else "",
            usual_games=tournament.GAMES,
            most_bytes=tournament.MAX_ZIP,
        )

    def _key(self, name: str, number: str) -> str:
        taught = self.taught(name)
        return assignments.key_of(taught, self.task(taught, number))

    def do_change(self, name: str, number: str) -> None:
        assignments.change(self.taught(name), int(number), **self.typed_terms())

    def do_run(self, name: str, number: str) -> None:
        taught, games = self.taught(name), self.typed_whole("games", "Games")
        if (task := self.task(taught, number)).kind != "bot":
            raise CardlabError("This assignment is not a bot.")
        tournament.ask_for(taught, task, games, self.sent("file"))
        self.settings["tournaments"].resume()

    def do_stop(self, name: str, number: str) -> None:
        tournament.end(key := self._key(name, number), "You stopped it.")
        self.settings["tournaments"].stop(key)

    def do_drop_zip(self, name: str, number: str) -> None:
        open_store().delete(SiteDownload, self._key(name, number))

    def do_bring_marks(self, name: str, number: str) -> None:
        taught = self.taught(name)
        if (task := self.task(taught, number)).kind not in ("bot", "file"):
            raise CardlabError("This assignment is marked from the students’ work on this site.")
        mark_files.bring_in(taught, task, self.sent("file"))

    def do_name_sender(self, name: str, number: str) -> None:
        student = self.typed_whole("student", "The student")
        assignments.name_sender(self.taught(name), int(number), self.typed("sender"), student)

    def do_delete(self, name: str, number: str) -> str:
        taught, key = self.taught(name), self._key(name, number)
        assignments.delete(taught, int(number))
        self.settings["tournaments"].stop(key)
        return f"teach/{taught.code}#assignments"


class AllMarks(TeachersPage, TermPage):
    async def exchange_secret(self) -> str:
        return "" if self.path_args[1] else await super().exchange_secret()

    def _marks(self, taught: Class) -> tuple[Marks, Assignment | None]:
        number = self.get_argument("assignment", "")
        task = self.task(taught, number) if number.isdecimal() else None
        return Marks(taught, Register(taught, self.folder)), task

    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        marks, task = self._marks(taught)
        name = f"marks-{taught.code}{parts[1]}"
        if not parts[1]:
            self.show("marks", "Marks", "teacher", taught=taught, marks=marks)
        elif parts[1] == ".xlsx":
            self.give(name, WORKBOOK, gradebook.as_workbook(gradebook.of_assignments(marks)))
        elif "canvas" in parts[1]:
            self.give(name, _CSV, mark_files.for_canvas(marks))
        else:
            try:
                self.give(name, _CSV, mark_files.for_moodle(marks, task))
            except CardlabError as error:
                self.refuse(404, "There is no worksheet yet", str(error))

    def do_fill_in(self, name: str, _: str) -> None:
        marks, task = self._marks(taught := self.taught(name))
        worksheet = mark_files.filled_in(taught, marks, task, self.sent("file"))
        self.give(f"marks-{taught.code}-moodle.csv", _CSV, worksheet)
        raise Finish


class JoinCodes(TeachersPage):
    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        rows = {row.number: row for row in classes.class_list(taught).students}
        slips = [
            (rows[x.number], lists.shown_id(rows[x.number]))
            for x in classes.everyone(taught)
            if not x.user
        ]
        self.show(
            "slips",
            "Join codes",
            "teacher",
            taught=taught,
            slips=slips,
            invitation=self.invitation("class"),
        )


ROUTES = [
    (r"/class/(\w{1,40})/assignment/(\d{1,9})", OwnMark),
    (r"/class/(\w{1,40})/assignment/(\d{1,9})/standings(/names|)", Standings),
    (r"/teach/(\w{1,40})/assignment/(\d{1,9})", OneAssignment),
    (r"/teach/(\w{1,40})/assignment/(\d{1,9})/student/(\d{1,9})", OneMark),
    (r"/teach/(\w{1,40})/marks(-canvas\.csv|-moodle\.csv|\.xlsx|)", AllMarks),
    (r"/teach/(\w{1,40})/assign", NewAssignment),
    (r"/teach/(\w{1,40})/codes", JoinCodes),
]
