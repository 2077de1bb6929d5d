from html import escape
from cardlab.render.plain import text


def svg(scene, *, felt=True):
    return f'<svg xmlns="http://www.w3.org/2000/svg"><text>{escape(text(scene))}</text></svg>'
