"""A scene as text."""

from cardlab.core.scene import Counter, Scene, Zone


def text(scene: Scene) -> str:
    lines = [", ".join(map(counter_text, scene.counters))]
    lines += [f"{clock.label}: {clock.left:.0f} s" for clock in scene.clocks]
    lines += [_zone(zone) for zone in scene.zones if zone.seat is None]
    for panel in scene.panels:
        facts = ", ".join(filter(None, [*map(counter_text, panel.counters), panel.note]))
        lines.append(f"{panel.name} ({facts})" if facts else panel.name)
        lines += [f"  {_zone(zone)}" for zone in scene.zones if zone.seat == panel.seat]
    return "\n".join(filter(None, [*lines, scene.prompt]))


def counter_text(counter: Counter) -> str:
    return f"{counter.label} {counter.value}" + (f" of {counter.of}" if counter.of else "")


def _zone(zone: Zone) -> str:
    if zone.layout == "free":  # cards laid out as a picture say nothing as a list
        return ""
    shown = [] if zone.down else [face.label for face in zone.faces if face.label]
    down = zone.count - len(shown)
    gap = ", " if any(" " in label for label in shown) else " "
    return f"{zone.label}: " + (gap.join(shown + [f"[{down} face down]"] * bool(down)) or "-")
