"""Voila, set up with our pages, our kernels and nothing else."""

import hashlib
import logging
import mimetypes
from typing import Any

from tornado.web import Application
from traitlets.config import Config
from voila.app import Voila

from cardlab.server.hosting import Hosting, is_loopback
from cardlab.server.jupyter import handlers, site
from cardlab.server.jupyter.forks import CAN_FORK
from cardlab.server.jupyter.kernels import Kernels

MAX_MESSAGE_BYTES = 4_000_000
_LONGEST_FOLDER = 50  # a Unix socket's whole path has 107 bytes at most
# Windows' registry may call these plain text, which a browser then refuses to use.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
    "jupyterlab-plotly",
]


class _Voila(Voila):  # type: ignore[misc]
    def load_config_file(self, *_: Any, **__: Any) -> None:
        """A stray voila.json must not open what we keep shut."""


def _config(hosting: Hosting) -> Config:
    config = Config()
    site.configure_own_server(config)
    config.Voila.root_dir = str(hosting.folder)
    config.Voila.base_url = hosting.base_url
    config.Voila.token = hosting.token
    config.Voila.log_level = logging.ERROR
    if hosting.token:  # so that visitors are still let in after a restart
        config.Voila.cookie_secret = hashlib.sha256(hosting.token.encode()).digest()
    config.VoilaConfiguration.prelaunch_hook = None  # each page calls it, off the event loop
    config.VoilaConfiguration.multi_kernel_manager_class = Kernels
    config.VoilaConfiguration.extension_allowlist = _EXTENSIONS
    config.VoilaConfiguration.http_header_envs = [handlers.VISITOR_HEADER, handlers.DEVICE_HEADER]
    config.VoilaExporter.extra_loaders = [site.CompiledOnce()]
    config.VoilaExporter.optimistic_validation = True  # check a notebook once, not at every step
    config.Kernels.visitors = hosting.visitors
    config.Kernels.spare = hosting.spare
    config.Kernels.grace = hosting.grace
    # A restarted kernel would have none of the page's widgets, so the page offers a reload.
    config.KernelRestarter.restart_limit = 0
    return config


def application(hosting: Hosting, private: str, routes: list[Any], **shared: Any) -> Application:
    """`routes` are the site's own, and `shared` is for their handlers. Kernels use `private`."""
    config = _config(hosting)
    if CAN_FORK and len(private.encode()) < _LONGEST_FOLDER:
        # A TCP port is chosen before its kernel starts, and can be taken meanwhile.
        config.KernelManager.transport = "ipc"
    voila = _Voila(config=config, connection_dir=private)
    voila.initialize([])
    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    settings = voila.init_settings() | {
        # On loopback, refuse a web site that has pointed its own name at this machine.
        "allow_remote_access": bool(hosting.token) or not is_loopback(hosting.host),
        "allow_unauthenticated_access": True,  # our handlers check, and ask for the token
        "xsrf_cookies": True,
        "websocket_max_message_size": MAX_MESSAGE_BYTES,
        "log_function": lambda handler: None,
    }
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    return Application(handlers.routes(voila, routes), **settings, **shared)
