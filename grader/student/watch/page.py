"""Write the replay page, or the parts with which another page embeds a replay."""

from __future__ import annotations

import html
import json
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from grader.student.watch.clips_migration import upgrade
from grader.student.watch.scene_recording import full_title

_WEB = Path(__file__).parent / "web"


def replay_page(recording: dict[str, Any], title: str) -> str:
    """Return a whole page, which plays offline: `file.write(replay_page(recording, "Game 1"))`."""
    heading = html.escape(full_title(recording, title))
    return Template(read(_WEB, "page.html")).substitute(
        title=heading, style=player_style(), replay=embed(recording), script=player_script()
    )


def embed(recording: dict[str, Any]) -> str:
    """Return an element that `player_script` turns into a player."""
    return (
        f'<div class="replay">{data_element(upgrade(recording))}'
        "<p>To watch this game, open the file in a browser with JavaScript on.</p></div>"
    )


def data_element(data: object) -> str:
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")  # no </script>
    return f'<script type="application/json">{text}</script>'


def player_style() -> str:
    return read(_WEB, "player.css")


def player_script() -> str:
    """Return the player's JavaScript, which belongs after the last replay on the page."""
    return drawing_script() + read(_WEB, "player.js")


def drawing_script() -> str:
    """Return the JavaScript that draws a scene, without the player."""
    return '"use strict";\n' + read(_WEB, "shapes.js", "board.js", "scene.js", "pane.js")


@cache
def read(folder: Path, *names: str) -> str:
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)
