"""Write the page in which a person plays. It draws with the replay's own scripts."""

from __future__ import annotations

import html
from pathlib import Path
from string import Template

from grader.student.lab.play.sitting import Playable
from grader.student.watch.page import data_element, drawing_script, player_style
from grader.student.watch.scene_recording import new_recording

_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("steering.js", "picking.js", "play.js")


def play_page(playable: Playable) -> str:
    setup = {
        "scene": new_recording(playable.scene)["scene"],
        "opponents": [opponent._asdict() for opponent in playable.opponents],
        "rules": list(playable.rules),
        "tick": playable.tick,
    }
    return Template(_read("page.html")).substitute(
        title=html.escape(playable.scene.title or "Play"),
        style=player_style() + _read("play.css"),
        setup=data_element(setup),
        script="\n".join([drawing_script(), *map(_read, _SCRIPTS)]),
    )


def _read(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
