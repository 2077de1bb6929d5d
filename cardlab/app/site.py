"""Adding cardlab to someone else's Jupyter server."""

from typing import Any


def configure(config: Any) -> None:
    """Add cardlab's pages to a Jupyter server, and leave its kernels and its Voila as they are.

    `config` is a Jupyter config file's `c`.
    """
    config.ServerApp.jpserver_extensions.update({"cardlab.server.jupyter.hub": True})
