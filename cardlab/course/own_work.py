"""In JupyterLab, what `cardlab serve` offers under My work."""

from pathlib import Path

from ipywidgets import Dropdown

from cardlab.classroom import users, work_file
from cardlab.core.files import read_up_to
from cardlab.course import work
from cardlab.storage.store import current_user, open_store
from cardlab.widgets.forms.form import Form, Task
from cardlab.widgets.forms.prose import Shown
from cardlab.widgets.kernel import notebook_file

_DOWNLOAD, _AFRESH, _DELETE = "Download my work", "Start it afresh", "Delete my work"
_BRING, _YES, _NO = "Bring work in", "Yes, delete", "Cancel"


class MyWork(Task):
    kind = "work"

    def __init__(self) -> None:
        self.lessons = Dropdown(description="Lesson")
        self.form = Form(self._press)
        self._doomed: str | None = None  # None is every lesson
        place = Shown(f"Your answers are kept as you give them, in `{open_store().path}`.")
        super().__init__([place, self.lessons, self.form])
        self._offer("")

    def _offer(self, news: str) -> None:
        self.lessons.options = names = sorted(work.work_of(current_user()))
        self.lessons.value = self.lessons.value or next(iter(names), None)
        self.lessons.layout.display = None if names else "none"
        self.form.buttons = [_DOWNLOAD, _BRING, *[_AFRESH] * bool(names), _DELETE]
        self.form.tell(news)

    def _press(self, button: str, value: str) -> None:
        if button == _DOWNLOAD:
            self.form.give(work_file.NAME, work_file.copy_for(current_user()))
        elif button == _BRING:
            self._offer(_bring_in(_folder()))
        elif button in (_AFRESH, _DELETE):
            self._doomed = self.lessons.value if button == _AFRESH else None
            what = f"answers to {self._doomed}" if self._doomed else "answers and games"
            self.form.buttons = [_NO, _YES]
            self.form.tell(f"Delete all your {what}, for good? Your notebooks are not touched.")
        elif button == _YES and self._doomed:
            users.start_afresh(current_user(), self._doomed, _folder())
            self._offer("Deleted. Run the lesson again to see it blank.")
        elif button == _YES:
            users.delete(current_user())
            self._offer("Deleted.")
        else:
            self._offer("")


def _folder() -> Path:
    return (notebook_file() or Path("index").resolve()).parent


def _bring_in(folder: Path) -> str:
    """From beside the lessons, since JupyterLab's own upload takes a file of any size."""
    news = []
    for file in sorted(folder.glob("cardlab-work*.json")):  # a second download gets a number
        data = read_up_to(file, work_file.MAX_BYTES)
        news.append(f"{file.name}: {work_file.bring_in(current_user(), data, folder)}")
    return " ".join(news) or f"First put your {work_file.NAME} in this notebook’s folder."
