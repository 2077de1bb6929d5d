"""The main paths in Firefox: a game, a friends' room, a lesson, a class, code, and an export.

    uv run --with selenium python -m scripts.check_firefox FIREFOX GECKODRIVER PICTURES

It leaves a screenshot of each in the folder PICTURES, to be looked at.
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

import cardlab
from cardlab.course.lessons import LESSONS
from cardlab.server.export import export
from tests.browser.test_code import plain_files
from tests.browser.test_friends import A_CLICK
from tests.servers import eventually, serve

SHORT_GAMES = (
    "merchant&customers=4",
    "deckbuilder&max_turns=5",
    "speed-trader&players=2",
    "strategic-trader&max_rounds=5",
    "wealth-trader&minutes=1",
    "partner-trader&max_rounds=5",
)
A_MOVE = f"""() => {{
    const all = (selector) => [...document.querySelectorAll(`.cl-felt ${{selector}}`)];
    if (document.querySelector("[data-ending]")) return true;
    const start = all("button").find((x) => /^Start/.test(x.textContent));
    const picked = all(".cl-picked");
    const isStuck = picked.length >= 3 && !all(".cl-total.cl-good").length;
    const others = Math.random() < 0.3 ? all(".cl-actions button:enabled") : isStuck ? picked : [];
    const button = start ?? others[Math.floor(Math.random() * others.length)];
    return button ? void button.click() : ({A_CLICK})();
}}"""


class Person:
    def __init__(self, stack, width, height, dark=False):
        self.downloads = Path(stack.enter_context(TemporaryDirectory()))
        options = webdriver.FirefoxOptions()
        options.binary_location = sys.argv[1]
        options.add_argument("-headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(self.downloads))
        options.set_preference("ui.prefersReducedMotion", 1)
        options.set_preference("layout.css.prefers-color-scheme.content-override", int(not dark))
        service = webdriver.FirefoxService(sys.argv[2])
        self.browser = stack.enter_context(webdriver.Firefox(options, service))
        self.browser.set_window_size(width, height)
        self.go = self.browser.get
        self.until = WebDriverWait(self.browser, 90, 0.2, [WebDriverException]).until

    def find(self, what):
        by = "xpath" if what.startswith("//") else "css selector"
        return self.until(lambda browser: browser.find_element(by, what), what)

    def click(self, what):
        self.until(lambda browser: self.find(what).click() or True, what)

    def press(self, name):
        self.click(f"//button[normalize-space()='{name}']")

    def type(self, label, text):
        field = f"//label[contains(., '{label}')]"
        self.find(f"{field}//input | //input[@id={field}/@for]").send_keys(text)

    def reads(self, text):
        self.until(lambda browser: text in self.find("main").text, text)

    def downloaded(self, pattern):
        return eventually(lambda: [f for f in self.downloads.glob(pattern) if f.stat().st_size])[0]

    def picture(self, name):
        self.browser.get_full_page_screenshot_as_file(f"{sys.argv[3]}/{name}.png")

    def trade(self, cards):
        for card in cards.split():
            self.click(f'[data-zone="shop"] [data-card="{card}"]')
            self.find(f'.cl-picked[data-card="{card}"]')
        self.press("Trade")
        self.find('.cl-felt[data-at="1"]')


def a_game(server, player, other):
    player.go(server.page("play.ipynb?game=merchant&seed=7"))
    player.trade(str(cardlab.Merchant().deal(7).moves()[0]))
    player.browser.refresh()
    player.find('.cl-felt[data-at="1"]')
    player.picture("game")
    player.press("Download")
    other.go(server.page("play.ipynb"))
    other.find("input[type=file]").send_keys(str(player.downloaded("*.json")))
    other.find('.cl-felt[data-at="1"]')
    other.picture("game-narrow")


def a_room(server, host, guest):
    host.go(server.page("play.ipynb?game=strategic-trader&max_rounds=5"))
    host.press("Play with friends")
    guest.go(host.find(".cl-invitation input").get_attribute("value"))
    for person, name in ((host, "Host"), (guest, "Guest")):
        person.type("Your name", name)
        person.press("Join")
        person.reads(f"as {name}.")
    host.picture("lobby")
    host.press("Start")
    guest.find('[data-zone="hand"] [data-card]')
    guest.picture("room-narrow")
    click = f"return ({A_CLICK})()"
    eventually(lambda: all([p.browser.execute_script(click) for p in (host, guest)]), 180)  # noqa: C419
    host.picture("room-ended")


def a_class_and_its_lesson(server, teacher, student):
    teacher.go(f"{server.url}/class")
    teacher.type("Class name", "Year 9")
    teacher.press("Make a class")
    student.go(f"{server.url}/class/{teacher.find('.desk-key').text}")
    student.type("Your name", "Student A")
    student.press("Join")
    teacher.reads("Student A")
    student.go(server.page(LESSONS[0].file))
    student.find("body[data-state=ready]")
    student.press("Just show me")
    student.browser.refresh()
    student.find("body[data-state=ready]")
    student.until(lambda browser: student.find(".js-plotly-plot").is_displayed())
    student.picture("lesson")
    teacher.find("//tr[contains(., 'Student A')]/td[contains(., '/')]")
    teacher.picture("class")
    teacher.click("a[href$='gradebook.csv']")
    assert "Student A" in teacher.downloaded("*.csv").read_text("utf-8")


def code_in_the_browser(server, _, student):
    def run(code, outcome):
        editor = student.find('[aria-label="Your code"]')
        editor.send_keys(Keys.CONTROL, "a")
        editor.send_keys(code.replace("\n", Keys.ENTER))  # the editor indents it
        student.press("Run")
        student.reads(outcome)

    student.go(server.page("04-beat-our-bot.ipynb"))
    student.find("body[data-state=ready]")
    cost = "sum(prices[card.rank - 1] for card in trade)"
    run(f"def my_bot(view, rng):\nreturn min(view.moves(), key=lambda trade: {cost})", "Right.")
    student.browser.switch_to.frame(student.find(".cl-table-place iframe"))
    student.find(".cl-felt")
    student.browser.switch_to.default_content()
    student.picture("exercise")
    student.go(f"{server.url}/code")
    run("def bot(view, rng):\nwhile True:\nprint(1)", "is not shown")
    student.press("Stop")
    student.reads("Stopped.")
    run("def bot(view, rng):\nreturn view.moves()[0]", "games each, on the same deals")
    student.picture("code")
    student.browser.refresh()
    student.reads("view.moves()[0]")


def an_export(_, player, other):
    with TemporaryDirectory() as folder, plain_files(folder) as address:
        export(Path(folder, "cards"))
        for link in SHORT_GAMES:
            player.go(f"{address}/cards/?seed=7&game={link}")
            player.find(".cl-felt")
            eventually(lambda: player.browser.execute_script(f"return ({A_MOVE})()"), 600)
            player.picture(f"exported-{link.partition('&')[0]}")
    player.go(player.browser.current_url)  # with the host gone. A refresh would be a hard one
    player.find("[data-ending]")


if __name__ == "__main__":
    with ExitStack() as stack:
        server = stack.enter_context(serve())
        people = Person(stack, 1366, 768), Person(stack, 500, 800, dark=True)
        for path in (a_game, a_room, a_class_and_its_lesson, code_in_the_browser, an_export):
            try:
                path(server, *people)
            except BaseException:
                for number, person in enumerate(people):
                    person.picture(f"failed-{number}")
                raise
            print(f"{path.__name__} works.", flush=True)
