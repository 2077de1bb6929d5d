"""Someone at the site's plain pages, with a browser's cookies and no browser."""

import copy
import re
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

TOKEN = "for-the-tests"


class Person:
    def __init__(self, server, token=TOKEN):
        self.server, self.jar = server, CookieJar()
        self.get(f"/class?token={token}")

    def copy(self):
        """Another browser that has the same cookies."""
        other = copy.copy(self)
        other.jar = CookieJar()
        for cookie in self.jar:
            other.jar.set_cookie(copy.copy(cookie))
        return other

    def get(self, path, form=None, file=None):
        request = Request(self.server.url + path, form and urlencode(form, doseq=True).encode())
        if file is not None:
            parts = [(f'"{name}"', text) for name, text in form.items()]
            parts.append(('"file"; filename="file"', file))
            part = "--edge\r\nContent-Disposition: form-data; name={}\r\n\r\n{}\r\n"
            request.data = ("".join(part.format(*each) for each in parts) + "--edge--\r\n").encode()
            request.add_header("Content-Type", "multipart/form-data; boundary=edge")
        opener = build_opener(HTTPCookieProcessor(self.jar), ProxyHandler({}))
        try:
            reply = opener.open(request)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            self.path, self.data = reply.url.removeprefix(self.server.url), reply.read()
            self.text = self.data.decode(errors="replace")
            return reply.status

    def hidden_fields(self):
        self.get("/me")
        return dict(re.findall(r'name="(_xsrf|stamp)" value="(.*?)"', self.text))

    def send(self, path, do, file=None, **fields):
        return self.get(path, {**self.hidden_fields(), "do": do, **fields}, file)

    def key(self):
        self.get("/me")
        return re.search(r'desk-key">(.*?)<', self.text)[1]

    def private_link(self):
        """From the teacher's page, which must be the last one fetched."""
        return re.search(r"/teach/\w{32}", self.text)[0]

    def make_a_class(self, *students):
        """Returns the private link, the address to join at, and a Person for each name."""
        self.send("/class", "make", title="Year 9")
        private, door = self.private_link(), re.search(r"/class/\w+", self.text)[0]
        people = [Person(self.server) for _ in students]
        for person, name in zip(people, students, strict=True):
            assert person.send(door, "join", name=name) == 200
        return private, door, *people
