"""Adds cardlab's site to a Jupyter server, on Binder or JupyterHub, at /cardlab."""

from cardlab.app.site import configure

configure(get_config())  # noqa: F821
