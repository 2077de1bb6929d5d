"""A class's pages: where students join, the teacher's own, and those for the projector."""

from cardlab.catalogue import catalogue
from cardlab.classroom import assignments, classes, deals, gradebook, guesses, keys, lists
from cardlab.classroom.marks import Marks
from cardlab.classroom.register import Register
from cardlab.core.chance import read_seed
from cardlab.core.errors import CardlabError
from cardlab.server.class_handlers import NO_CLASS, WORKBOOK, ClassPage, TeachersPage
from cardlab.server.my_work import CarryOn, KeyLink, MyFile, MyWork
from cardlab.storage.records import Answer, Draft
from cardlab.storage.store import open_store
from cardlab.tables.rooms.codes import as_code


class Entrance(ClassPage):
    def view(self, *_: str) -> None:
        taught = list(filter(self.teaches, classes.every_class()))
        self.show("classes", "Classes", joined=classes.joined_by(self.user), taught=taught)

    def do_find(self) -> str:
        if len(as_code(self.typed("code"))) == lists.CODE_LENGTH:
            return f"class/{lists.join(self.user, self.typed('code')).code}"
        if not (found := classes.with_code(self.typed("code"))):
            raise CardlabError(NO_CLASS)
        return f"class/{found.code}"

    def do_make(self) -> str:
        return f"teach/{classes.make(self.typed('title'), self.user).code}"


class Membership(ClassPage):
    def view(self, *parts: str) -> None:
        found = self.found(parts[0])
        student, rows = self.student_here(found), classes.class_list(found).students
        self.show(
            "join",
            found.name,
            taught=found,
            student=student,
            deals=deals.set_for(found),
            marks=student and Marks(found, Register(found, self.folder, [student]), student),
            has_list=bool(rows),
            is_listed=student and any(row.number == student.number for row in rows),
        )

    def do_use_code(self, code: str) -> str:
        return f"class/{lists.join(self.user, self.typed('code')).code}"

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


class Teacher(TeachersPage):
    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        register = Register(taught, self.folder)
        set_deals, marks = self.marked(taught, register.students), Marks(taught, register)
        self.show(
            "teacher",
            taught.name,
            "teacher",
            taught=taught,
            register=register,
            deals=set_deals,
            marks=marks,
            rows={row.number: row for row in marks.list.students},
            shown_id=lists.shown_id,
            unreadable=sorted(gradebook.unreadable(register, set_deals)),
            missing=classes.unreadable_students(taught),
            games=catalogue(),
            invitation=self.invitation(f"class/{taught.code}"),
            private=self.invitation(f"teach/{taught.secret}")["link"],
        )

    def do_add_students(self, name: str) -> str:
        taught, file, names = self.taught(name), self.sent("file"), self.typed("names")
        if bool(file) == bool(names):
            raise CardlabError("Choose a file that is not empty, or paste names, but not both.")
        lists.add(taught, file or names.encode(errors="replace"), is_whole=bool(file))
        return f"teach/{taught.code}#list"

    def do_set_deal(self, name: str) -> str:
        taught = self.taught(name)
        if not (kind := catalogue().get(self.typed("game"))):
            raise CardlabError("Choose a game from the list.")
        seed = read_seed(self.typed("seed")) if self.typed("seed") else None
        classes.set_deal(taught, kind.name, deals.worth_setting(kind(), seed))
        return f"teach/{taught.code}#deals"

    def do_withdraw(self, name: str) -> str:
        game, _, seed = self.typed("deal").rpartition(" ")
        for task in assignments.set_for(self.taught(name)):
            if (task.kind, task.game, str(task.seed)) == ("deal", game, seed):
                raise CardlabError(
                    f"That deal is the assignment “{task.title}”. Delete that first."
                )
        return f"teach/{classes.withdraw_deal(self.taught(name), game, read_seed(seed)).code}#deals"

    def do_doors(self, name: str) -> str:
        return f"teach/{classes.set_open(self.taught(name), self.typed('open') == 'yes').code}"

    def do_new_link(self, name: str) -> str:
        self.admit(taught := classes.change_secret(self.taught(name), self.user))
        return f"teach/{taught.code}"

    def do_delete(self, name: str) -> str:
        classes.delete(taught := self.taught(name))
        self.settings["tournaments"].stop(taught.code)
        return "class"


class OneStudent(TeachersPage):
    def view(self, *parts: str) -> None:
        taught = self.taught(parts[0])
        student = self.student(taught, parts[1])
        register = Register(taught, self.folder, [student] * bool(student.user))
        rows = {row.number: row for row in classes.class_list(taught).students}
        self.show(
            "student",
            student.label,
            taught=taught,
            student=student,
            register=register,
            marks=(marks := Marks(taught, register, student)),
            row=next((x for x in marks.list.students if x.number == student.number), None),
            free=[
                (x, lists.shown_id(rows[x.number])) for x in classes.everyone(taught) if not x.user
            ],
            code=keys.waiting_code(taught, student.user),
            unanswered=Answer(""),
            drafts={x.place: x for x in open_store().all(Draft, student.user).values()},
            hours=keys.CODE_HOURS,
        )

    def do_let_in(self, name: str, number: str) -> str:
        taught = self.taught(name)
        if not (user := self.student(taught, number).user):
            raise CardlabError("This student has not joined. Give them their personal code.")
        keys.give_code(taught, user)
        return f"teach/{taught.code}/student/{number}#place"

    def do_match(self, name: str, number: str) -> str:
        lists.match(taught := self.taught(name), int(number), self.typed_whole("row", "The row"))
        return f"teach/{taught.code}#list"

    def do_remove(self, name: str, number: str) -> str:
        taught = self.taught(name)
        lists.remove(taught, self.student(taught, number))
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
            self.give(name, WORKBOOK, gradebook.as_workbook(rows))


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
