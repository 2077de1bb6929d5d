"""Makes a Jupyter server, on Binder or JupyterHub, show notebooks as cardlab's site."""

from cardlab.app.site import configure

configure(get_config())  # noqa: F821
