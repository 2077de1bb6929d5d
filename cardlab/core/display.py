"""Lets cards, views and states draw themselves. Drawing code loads on first use."""

from cardlab.core.scene import Scene


def svg(scene: Scene, *, felt: bool = True) -> str:
    from cardlab import render

    return render.svg(scene, felt=felt)


def text(scene: Scene) -> str:
    from cardlab import render

    return render.text(scene)
