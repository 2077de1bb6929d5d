"""The lessons in JupyterLab, in a folder of the user's own."""

import os
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from cardlab.app.site import configure
from cardlab.server.jupyter import site
from cardlab.server.main import listen, warn_of_old_widgets
from cardlab.storage.store import FOLDER_VARIABLE


def open_lab(folder: Path, port: int | None, browser: bool) -> None:
    warn_of_old_widgets()
    os.environ[FOLDER_VARIABLE] = os.environ.get(FOLDER_VARIABLE) or str(folder / ".cardlab")
    config = Config()
    configure(config)
    site.configure_own_server(config)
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
