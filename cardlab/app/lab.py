"""The lessons in JupyterLab, in a folder of the learner's own."""

from pathlib import Path

from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from cardlab.app import site
from cardlab.app.server import listen
from cardlab.core.errors import CardlabError
from cardlab.core.files import write_whole


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the files that `folder` lacks, and return them. What is there is never touched."""
    copied = []
    for source in sorted(site.NOTEBOOKS.rglob("*")):
        within = source.relative_to(site.NOTEBOOKS)
        target = folder / within
        unwanted = any(part.startswith((".", "__")) for part in within.parts)
        if unwanted or source.is_dir() or target.exists() or target.is_symlink():
            continue
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CardlabError(f"Could not make {target.parent}: {error.strerror}.") from error
        copied.append(write_whole(target, source.read_bytes()))
    return copied


def open_lab(folder: Path, port: int | None, browser: bool) -> None:
    config = Config()
    site.configure(config)
    config.ServerApp.root_dir = str(folder)
    config.ServerApp.open_browser = browser
    config.ServerApp.default_url = config.LabApp.default_url = f"/lab/tree/{site.HOME}"
    site.look_here_first("JUPYTER_CONFIG_PATH")  # so that JupyterLab does not offer its news
    config.LabApp.news_url = None
    config.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
    config.LabApp.extension_manager = "readonly"
    config.ServerApp.allow_root = True  # as in a container, where root may be the only user
    if port is not None:
        for socket in listen("localhost", port):  # for its plain message if the port is taken
            socket.close()
        config.ServerApp.port, config.ServerApp.port_retries = port, 0
    ServerApp.launch_instance(argv=[], config=config)
