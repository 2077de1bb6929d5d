"""A class's pages: where students join, the teacher's own, and those for the projector."""

from typing import Any

from tornado.web import Finish

from cardlab.app.desk import Desk
from cardlab.app.marking import Marker
from cardlab.app.my_work import CarryOn, MyFile, MyWork
from cardlab.core.chance import read_seed
from cardlab.core.errors import CardlabError
from cardlab.course import classes, deals, gradebook, guesses, learner
from cardlab.course.classes import Class, Student
from cardlab.course.register import Register
from cardlab.games import GAMES

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_NO_CLASS = "No class has that code. It may be mistyped, or the class may have been deleted."


def routes(voila: dict[str, Any]) -> list[tuple[Any, ...]]:
    pages = [
        (r"/me/?", MyWork),
        (r"/me/work\.json", MyFile),
        (r"/me/([\w-]{1,40})", CarryOn),
        (r"/class/?", Entrance),
        (r"/class/([^/]{1,40})/?", Membership),
        (r"/class/(\w{1,40})/screen", CodeScreen),
        (r"/class/(\w{1,40})/screen/([\w-]{1,100})/([\w-]{1,40})", GuessScreen),
        (r"/teach/(\w{1,40})/?", Teacher),
        (r"/teach/(\w{1,40})/student/(\d{1,9})", OneStudent),
        (r"/teach/(\w{1,40})/gradebook\.(xlsx|csv)", Gradebook),
    ]
    return [(path, handler, voila) for path, handler in pages]


class Entrance(Desk):
    def get(self, *_: str) -> None:
        me = self.visitor()
        self.show(
            "classes", "Classes", joined=classes.joined_by(me), taught=classes.taught_from(me)
        )

    def do_find(self) -> str:
        if not (found := classes.with_code(self.typed("code"))):
            raise CardlabError(_NO_CLASS)
        return f"class/{found.code}"

    def do_make(self) -> str:
        return f"teach/{classes.make(self.typed('title'), self.visitor()).secret}"


class ByCode(Desk):
    def found(self, code: str) -> Class:
        if not (found := classes.with_code(code)):
            self.tell(404, "There is no such class", _NO_CLASS)
            raise Finish
        return found

    def projected(self, code: str) -> Class:
        """A projector shows the address too, so these pages do not have the secret in it."""
        found = self.found(code)
        if self.visitor() not in found.screens:
            self.tell(403, "This page is the teacher’s", "Open the class’s private link first.")
            raise Finish
        return found


class Membership(ByCode):
    def get(self, *parts: str) -> None:
        found = self.found(parts[0])
        name, set_deals = found.name_of(self.visitor()), deals.set_for(found)
        self.show("join", found.name, taught=found, name=name, deals=set_deals)

    def do_join(self, code: str) -> None:
        self.found(code).join(self.visitor(), self.typed("name"))

    def do_leave(self, code: str) -> None:
        self.found(code).remove(self.visitor())


class CodeScreen(ByCode):
    def get(self, *parts: str) -> None:
        found = self.projected(parts[0])
        about = {"invitation": self.invitation(f"class/{found.code}"), "taught": found}
        self.show("code", found.name, "screen", joined=len(found.students()), **about)


class GuessScreen(ByCode):
    def get(self, *parts: str) -> None:
        register = Register(self.projected(parts[0]), self.folder)
        for lesson in register.lessons:
            for question in lesson.questions:
                if (lesson.name, question.id, question.kind) == (*parts[1:], "prediction"):
                    made, skipped = register.guesses(lesson, question)
                    counts = {"made": len(made), "skipped": skipped, "of": len(register.students)}
                    about = {"rows": guesses.rows(question, made), "question": question, **counts}
                    return self.show("guesses", "Our predictions", "screen", **about)
        return self.tell(404, "There is no such prediction", "The lesson may have been edited.")


class BySecret(Desk):
    def taught(self, secret: str) -> Class:
        if not (found := classes.with_secret(secret)):
            text = "The class may have been deleted, or given a new private link."
            self.tell(404, "This link opens no class", text)
            raise Finish
        return found

    def marked(self, taught: Class, students: list[Student]) -> list[deals.SetDeal]:
        found = deals.marked(taught, students)
        marker = self.settings.setdefault("marker", Marker(self.settings["rooms"].workers))
        marker.take_on([mark for deal in found for mark in deal.marks.values()])
        return found


class Teacher(BySecret):
    def get(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        taught.admit_screen(self.visitor())
        register = Register(taught, self.folder)
        self.show(
            "teacher",
            taught.name,
            "teacher",
            taught=taught,
            register=register,
            deals=self.marked(taught, register.students),
            games=GAMES,
            invitation=self.invitation(f"class/{taught.code}"),
            private=self.invitation(f"teach/{taught.secret}")["link"],
        )

    def do_set_deal(self, secret: str) -> str:
        if not (kind := GAMES.get(self.typed("game"))):
            raise CardlabError("Choose a game from the list.")
        seed = read_seed(self.typed("seed")) if self.typed("seed") else None
        self.taught(secret).set_deal(kind.name, deals.worth_setting(kind(), seed))
        return f"teach/{secret}#deals"

    def do_withdraw(self, secret: str) -> str:
        game, _, seed = self.typed("deal").partition(" ")
        self.taught(secret).withdraw_deal(game, read_seed(seed))
        return f"teach/{secret}#deals"

    def do_doors(self, secret: str) -> None:
        self.taught(secret).set_open(self.typed("open") == "yes")

    def do_new_link(self, secret: str) -> str:
        taught = self.taught(secret)
        taught.change_secret(self.visitor())
        return f"teach/{taught.secret}"

    def do_delete(self, secret: str) -> str:
        self.taught(secret).delete()
        return "class"


class OneStudent(BySecret):
    def _student(self, taught: Class, number: str) -> Student:
        for student in taught.students():
            if student.number == int(number):
                return student
        self.tell(404, "There is no such student", "They have left, or been removed.")
        raise Finish

    def get(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        student, register = self._student(taught, parts[1]), Register(taught, self.folder)
        # A key opens all that is its owner's, and so any class that they teach.
        key = "" if classes.taught_from(student.learner) else learner.key_of(student.learner)
        self.show(
            "student", student.label, taught=taught, student=student, register=register, key=key
        )

    def do_remove(self, secret: str, number: str) -> str:
        taught = self.taught(secret)
        taught.remove(self._student(taught, number).learner)
        return f"teach/{secret}"


class Gradebook(BySecret):
    def get(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        register = Register(taught, self.folder)
        rows = gradebook.table(register, self.marked(taught, register.students))
        name = f"gradebook-{taught.code}.{parts[1]}"
        if parts[1] == "csv":
            self.give(name, "text/csv; charset=utf-8", gradebook.as_csv(rows))
        else:
            self.give(name, _WORKBOOK, gradebook.as_workbook(rows))
