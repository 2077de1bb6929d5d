"""A class's pages: where students join, the teacher's own, and those for the projector."""

import asyncio
import hmac

from cardlab.catalogue import catalogue
from cardlab.classroom import classes, deals, gradebook, guesses, keys
from cardlab.classroom.classes import Student
from cardlab.classroom.register import Register
from cardlab.core.chance import read_seed
from cardlab.core.errors import CardlabError
from cardlab.server.my_work import TEACHES, CarryOn, KeyLink, MyFile, MyWork
from cardlab.server.page_handler import PageHandler
from cardlab.storage.records import Answer, Class, Draft
from cardlab.storage.store import open_store

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_NO_CLASS = "No class has that code. It may be mistyped, or the class may have been deleted."


class ClassPage(PageHandler):
    def teaches(self, taught: Class) -> bool:
        """Whoever made a class teaches it on any device. A private link admits one browser."""
        cookie = self.get_cookie(TEACHES + taught.code, "").encode(errors="replace")
        is_admitted = hmac.compare_digest(cookie, self._proof(taught).encode())
        return is_admitted or self.user in taught.teachers

    def admit(self, taught: Class) -> None:
        """It needs no write, so it works with a full disk."""
        self.keep_cookie(TEACHES + taught.code, self._proof(taught))

    def _proof(self, taught: Class) -> str:
        return hmac.new(taught.secret.encode(), self.user.encode(), "sha256").hexdigest()[:32]

    def found(self, code: str) -> Class:
        if not (found := classes.with_code(code)):
            self.refuse(404, "There is no such class", _NO_CLASS)
        return found

    def projected(self, code: str) -> Class:
        if not self.teaches(found := self.found(code)):
            self.refuse(403, "This page is the teacher’s", "Open the class’s private link first.")
        return found


class Entrance(ClassPage):
    def view(self, *_: str) -> None:
        taught = list(filter(self.teaches, classes.every_class()))
        self.show("classes", "Classes", joined=classes.joined_by(self.user), taught=taught)

    def do_find(self) -> str:
        if not (found := classes.with_code(self.typed("code"))):
            raise CardlabError(_NO_CLASS)
        return f"class/{found.code}"

    def do_make(self) -> str:
        return f"teach/{classes.make(self.typed('title'), self.user).code}"


class Membership(ClassPage):
    def view(self, *parts: str) -> None:
        found = self.found(parts[0])
        member, set_deals = classes.membership(found, self.user), deals.set_for(found)
        self.show("join", found.name, taught=found, name=member and member.name, deals=set_deals)

    def do_join(self, code: str) -> None:
        classes.join(self.found(code), self.user, self.typed("name"))

    def do_leave(self, code: str) -> None:
        classes.remove(self.found(code), self.user)


class CodeScreen(ClassPage):
    def view(self, *parts: str) -> None:
        found = self.projected(parts[0])
        about = {"invitation": self.invitation(f"class/{found.code}"), "taught": found}
        self.show("code", found.name, "screen", joined=len(classes.students(found)), **about)


class GuessScreen(ClassPage):
    def view(self, *parts: str) -> None:
        register = Register(self.projected(parts[0]), self.folder)
        for lesson in register.lessons:
            for question in lesson.questions:
                if (lesson.name, question.id, question.kind) == (*parts[1:], "prediction"):
                    made, skipped = register.guesses(lesson, question)
                    counts = {"made": len(made), "skipped": skipped, "of": len(register.students)}
                    about = {"rows": guesses.rows(question, made), "question": question, **counts}
                    self.show("guesses", "Our predictions", "screen", **about)
                    return
        self.refuse(404, "There is no such prediction", "The lesson may have been edited.")


class TeachersPage(ClassPage):
    """Its address has the class's code. The private link has the class's secret in that place."""

    async def exchange_secret(self) -> str:
        name, *number = self.path_args
        if len(name) <= classes.CODE_LENGTH:
            return ""
        if not (taught := await asyncio.to_thread(classes.with_secret, name)):
            return "teach/gone"
        self.admit(taught)
        return "/student/".join([f"teach/{taught.code}", *number])

    def taught(self, name: str) -> Class:
        if found := classes.with_secret(name):
            self.admit(found)
        elif not ((found := classes.with_code(name)) and self.teaches(found)):
            text = (
                "Open the class’s private link in this browser. If that leads here, the class has "
                "been deleted, or given a new link."
            )
            self.refuse(404, "This link opens no class", text)
        return found

    def marked(self, taught: Class, students: list[Student]) -> list[deals.SetDeal]:
        found = deals.marked(taught, students)
        self.settings["marker"].take_on(found)
        return found


class Teacher(TeachersPage):
    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        register = Register(taught, self.folder)
        set_deals = self.marked(taught, register.students)
        self.show(
            "teacher",
            taught.name,
            "teacher",
            taught=taught,
            register=register,
            deals=set_deals,
            unreadable=sorted(gradebook.unreadable(register, set_deals)),
            missing=classes.unreadable_students(taught),
            games=catalogue(),
            invitation=self.invitation(f"class/{taught.code}"),
            private=self.invitation(f"teach/{taught.secret}")["link"],
        )

    def do_set_deal(self, name: str) -> str:
        taught = self.taught(name)
        if not (kind := catalogue().get(self.typed("game"))):
            raise CardlabError("Choose a game from the list.")
        seed = read_seed(self.typed("seed")) if self.typed("seed") else None
        classes.set_deal(taught, kind.name, deals.worth_setting(kind(), seed))
        return f"teach/{taught.code}#deals"

    def do_withdraw(self, name: str) -> str:
        game, _, seed = self.typed("deal").rpartition(" ")
        return f"teach/{classes.withdraw_deal(self.taught(name), game, read_seed(seed)).code}#deals"

    def do_doors(self, name: str) -> str:
        return f"teach/{classes.set_open(self.taught(name), self.typed('open') == 'yes').code}"

    def do_new_link(self, name: str) -> str:
        self.admit(taught := classes.change_secret(self.taught(name), self.user))
        return f"teach/{taught.code}"

    def do_delete(self, name: str) -> str:
        classes.delete(self.taught(name))
        return "class"


class OneStudent(TeachersPage):
    def _student(self, taught: Class, number: str) -> Student:
        found = next((x for x in classes.students(taught) if x.number == int(number)), None)
        if found is None:
            self.refuse(404, "There is no such student", "They have left, or been removed.")
        return found

    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        student = self._student(taught, parts[1])
        self.show(
            "student",
            student.label,
            taught=taught,
            student=student,
            register=Register(taught, self.folder, [student]),
            code=keys.waiting_code(taught, student.user),
            unanswered=Answer(""),
            drafts={x.place: x for x in open_store().all(Draft, student.user).values()},
            hours=keys.CODE_HOURS,
        )

    def do_let_in(self, name: str, number: str) -> str:
        taught = self.taught(name)
        keys.give_code(taught, self._student(taught, number).user)
        return f"teach/{taught.code}/student/{number}#place"

    def do_remove(self, name: str, number: str) -> str:
        taught = self.taught(name)
        classes.remove(taught, self._student(taught, number).user)
        return f"teach/{taught.code}"


class Gradebook(TeachersPage):
    async def exchange_secret(self) -> str:
        """A download is no page, and a script that fetches it may keep no cookie."""
        return ""

    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        register = Register(taught, self.folder)
        rows = gradebook.table(register, self.marked(taught, register.students))
        name = f"gradebook-{taught.code}.{parts[1]}"
        if parts[1] == "csv":
            self.give(name, "text/csv; charset=utf-8", gradebook.as_csv(rows))
        else:
            self.give(name, _WORKBOOK, gradebook.as_workbook(rows))


ROUTES = [
    (r"/me/?", MyWork),
    (r"/me/work\.json", MyFile),
    (r"/me/carry-on", CarryOn),
    (r"/me/([\w-]{1,40})", KeyLink),
    (r"/class/?", Entrance),
    (r"/class/([^/]{1,40})/?", Membership),
    (r"/class/(\w{1,40})/screen", CodeScreen),
    (r"/class/(\w{1,40})/screen/([\w-]{1,100})/([\w-]{1,40})", GuessScreen),
    (r"/teach/(\w{1,40})/?", Teacher),
    (r"/teach/(\w{1,40})/student/(\d{1,9})", OneStudent),
    (r"/teach/(\w{1,40})/gradebook\.(xlsx|csv)", Gradebook),
]
