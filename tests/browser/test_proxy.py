"""The site behind a real nginx, with the command and the configuration that the manual gives."""

import json
import re
import shlex
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import segno
from playwright.sync_api import expect

import cardlab
from tests.browser.conftest import ready
from tests.browser.playing import button, wait_for_move
from tests.browser.test_dashboard import downloaded
from tests.browser.test_friends import at, click_until, join
from tests.browser.test_hosting import DEAL, make_a_trade
from tests.programs import need
from tests.servers import eventually, free_port, serve

MANUAL = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
OPTIONS = shlex.split(re.search(r"^cardlab serve (--base-url .*)", MANUAL, re.M)[1])
TOKEN = OPTIONS[OPTIONS.index("--token") + 1]


def configuration(folder, port, upstream):
    """The manual's, with this machine's ports and folders."""
    site = re.search(r"```nginx\n(.*?)```", MANUAL, re.S)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl", str(folder))
    site = site.replace("http://127.0.0.1:8866", upstream)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    alone = "daemon off; master_process off; pid nginx.pid; events {}"
    return f"{alone} http {{ access_log off; {scratch} {site} }}"


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture(scope="module")
def front(tmp_path_factory):
    """The site's address outside the proxy."""
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    program, openssl = need("nginx"), need("openssl")
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=school.example"
    command = [openssl, *certify.split(), "-keyout", "school.key", "-out", "school.crt"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    with serve(*OPTIONS) as server:
        assert f"{server.url}/cards/?token=" in server.log.read_text()
        (folder / "nginx.conf").write_text(configuration(folder, port, server.url))
        with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                assert eventually(lambda: nginx.poll() or is_listening(port)) is True
                yield f"https://127.0.0.1:{port}/cards/"
            finally:
                nginx.terminate()


@pytest.fixture
def enter(visit, front):
    """Opens a page in a new browser, which gives the token. Nothing that it asks for may fail."""
    pages = []

    def enter(path):
        url = front + path.removeprefix(front)
        pages.append(visit(f"{url}{'&' if '?' in url else '?'}token={TOKEN}", **insecure))
        return pages[-1]

    insecure = {"ignore_https_errors": True}  # the certificate is our own
    yield enter
    assert [problem for page in pages for problem in page.problems] == []


def strays(page, front):
    """Links and forms that lead out of the site's path."""
    found = page.evaluate("[...document.links, ...document.forms].map((x) => x.href ?? x.action)")
    return [url for url in found if not url.startswith(front)]


def drawing(svg):
    return re.findall(r' d="([^"]*)"', svg)


def is_the_qr_code(picture, link):
    wanted = segno.make(link, error="m").svg_inline(border=3, light="#fff")
    return drawing(picture.evaluate("svg => svg.outerHTML")) == drawing(wanted)


def test_a_game_is_played_shared_downloaded_and_opened(enter, front):
    page = enter(f"voila/render/{DEAL}")
    make_a_trade(page)
    saved = downloaded(page, "Download")
    assert cardlab.Match.load(saved).at == 1
    button(page, "Share").click()
    expect(page.get_by_label("Link", exact=True)).to_have_value(f"{front}voila/render/{DEAL}")
    other = enter("voila/render/play.ipynb")
    other.locator("input[type=file]").set_input_files(saved)
    wait_for_move(other, 1)
    (cookie,) = (each for each in page.context.cookies() if each["name"] == "cardlab-visitor")
    assert (cookie["path"], cookie["secure"]) == ("/cards/", True)


def test_friends_meet_by_the_invitation(enter, front):
    host = enter("voila/render/play.ipynb?game=strategic-trader")
    button(host, "Play with friends").click()
    host.wait_for_url(f"{front}room/*")
    join(host, "Host")
    expect(host.get_by_label("Link", exact=True)).to_have_value(host.url)
    assert is_the_qr_code(host.locator(".cl-qr svg"), host.url)
    guest = enter("room")
    guest.get_by_label("code").fill(host.url.rpartition("/")[2].lower())
    guest.keyboard.press("Enter")
    join(guest, "Guest")
    button(host, "Start").click()
    click_until([host, guest], lambda: at(guest) >= 2)
    assert strays(guest, front) == []


def test_a_class_is_made_joined_and_downloaded(enter, front):
    teacher = enter("class")
    teacher.get_by_label("Class name").fill("Year 9")
    button(teacher, "Make a class").click()
    link = f"{front}class/{teacher.locator('.desk-key').inner_text()}"
    student = enter(link)
    student.get_by_label("Your name").fill("Student A")
    button(student, "Join").click()
    expect(teacher.get_by_role("row", name="Student A")).to_be_visible()
    with teacher.expect_download() as download:
        teacher.locator("a[href$='gradebook.csv']").click()
    assert "Student A" in download.value.path().read_text("utf-8")
    assert strays(teacher, front) == strays(student, front) == []
    teacher.goto(f"{link}/screen")
    assert is_the_qr_code(teacher.locator("main svg"), link)

    student.goto(front.rstrip("/"))
    ready(student)
    expect(student.get_by_role("link", name="Year 9")).to_be_visible()
    assert strays(student, front) == []
    student.get_by_role("link", name="My work").click()
    with student.expect_download() as download:
        student.locator("a[href$='work.json']").click()
    work = json.loads(download.value.path().read_bytes())
    assert "Year 9" in json.dumps(work)
    shown = {"question": "A <b>task</b>", "state": "shown", "at": "2026-01-01T00:00:00+00:00"}
    work["lessons"]["01-merchant-rules"] = {"from-a-hub": shown}
    padded = json.dumps(work).encode() + b" " * 2_000_000  # past nginx's usual limit
    file = {"name": "cardlab-work.json", "mimeType": "application/json", "buffer": padded}
    student.get_by_label("A file from Download my work").set_input_files(file)
    button(student, "Bring work in").click()
    expect(student.get_by_role("status")).to_have_text("Brought in 1 answer and 0 games.")
    expect(student.get_by_role("link", name="How is Merchant played?")).to_be_visible()
    assert strays(student, front) == []
    teacher.go_back()
    teacher.get_by_role("link", name="Student A").click()
    expect(teacher.get_by_role("row", name="A <b>task</b>")).to_contain_text("from a file")


def test_a_kernels_page_takes_and_gives_a_file(enter):
    page = enter("voila/render/dashboard.ipynb?game=strategic-trader")
    deck = downloaded(page, "Download it").read_bytes()
    page.locator("input[type=file]").first.set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": deck.replace(b"Raid", b"Foray", 1)}
    )
    expect(page.locator("option:checked", has_text="mine.csv")).to_have_count(1)
    assert b"Foray" in downloaded(page, "Download it").read_bytes()
