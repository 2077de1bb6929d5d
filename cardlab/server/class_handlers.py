"""What a class's pages share: who may open them, and reading a teacher's forms."""

import asyncio
import hmac
from typing import Any

from tornado.httputil import HTTPInputError, parse_body_arguments
from tornado.web import HTTPError, stream_request_body

from cardlab.classroom import assignments, classes, deals
from cardlab.classroom.classes import Student
from cardlab.classroom.sheets import number
from cardlab.classroom.tournament import MAX_ZIP
from cardlab.core.errors import CardlabError, quote
from cardlab.server.my_work import TEACHES
from cardlab.server.page_handler import PageHandler
from cardlab.storage.records import Class

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
NO_CLASS = "No class has that code. It may be mistyped, or the class may have been deleted."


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
            self.refuse(404, "There is no such class", NO_CLASS)
        return found

    def projected(self, code: str) -> Class:
        if not self.teaches(found := self.found(code)):
            self.refuse(403, "This page is the teacher’s", "Open the class’s private link first.")
        return found

    def student_here(self, taught: Class) -> Student | None:
        return next((x for x in classes.students(taught) if x.user == self.user), None)


@stream_request_body
class TeachersPage(ClassPage):
    """Its address has the class's code. The private link has the class's secret in that place."""

    _has_body = False

    async def prepare(self, **_: Any) -> None:
        """Only a class's teacher may send a large form."""
        self._chunks: list[bytes] = []
        await super().prepare()
        if self.request.method == "POST" and await asyncio.to_thread(self._is_the_teacher):
            self.request.connection.set_max_body_size(2 * MAX_ZIP)  # type: ignore[union-attr]

    def _is_the_teacher(self) -> bool:
        found = classes.with_code(name := self.path_args[0])
        return bool(self.teaches(found) if found else classes.with_secret(name))

    def data_received(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def check_xsrf_cookie(self) -> None:
        """The token is in the form, so `post` checks it."""
        if self._has_body:
            super().check_xsrf_cookie()

    async def post(self, *parts: str) -> None:
        request, kind = self.request, self.request.headers.get("Content-Type", "")
        try:
            body = await asyncio.to_thread(b"".join, self._chunks)
            await asyncio.to_thread(
                parse_body_arguments, kind, body, request.body_arguments, request.files
            )
        except HTTPInputError:
            raise HTTPError(400) from None
        request.arguments.update(request.body_arguments)
        self._has_body = True
        self.check_xsrf_cookie()
        await super().post(*parts)

    async def exchange_secret(self) -> str:
        name = self.path_args[0]
        if len(name) <= classes.CODE_LENGTH:
            return ""
        if not (taught := await asyncio.to_thread(classes.with_secret, name)):
            return "teach/gone"
        self.admit(taught)
        return self.request.path.removeprefix(self.base_url).replace(name, taught.code, 1)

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

    def student(self, taught: Class, number: str) -> Student:
        found = next((x for x in classes.everyone(taught) if x.number == int(number)), None)
        if found is None:
            self.refuse(404, "There is no such student", "They have left, or been removed.")
        return found

    def sent(self, name: str) -> bytes:
        return next((file.body for file in self.request.files.get(name, [])), b"")

    def typed_whole(self, name: str, what: str) -> int:
        if not ((text := self.typed(name)).isdecimal() and len(text) < 10):
            raise CardlabError(f"{what} must be a whole number, not {quote(text)}.")
        return int(text)

    def typed_moment(self, name: str) -> float:
        return assignments.moment(self.typed(name), self.typed("zone"))

    def typed_terms(self) -> dict[str, Any]:
        """What every assignment has."""
        return {
            "title": self.typed("title"),
            "points": number(self.typed("points"), "Points"),
            "due": self.typed_moment("due"),
            "late_credit": number(self.typed("late") or "0", "What late work earns") / 100,
        }
