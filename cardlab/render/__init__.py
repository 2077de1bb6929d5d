"""A scene as text and as SVG."""

from cardlab.render.picture import svg
from cardlab.render.plain import text
