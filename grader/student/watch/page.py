"""Write the replay page, or the parts with which another page embeds a replay."""

from __future__ import annotations

import html
import json
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from grader.student.watch.clips_migration import upgrade

_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("shapes.js", "board.js", "scene.js", "pane.js", "player.js")


def replay_page(recording: dict[str, Any], title: str) -> str:
    """Return a whole page, which plays the recording offline."""
    return Template(_read("page.html")).substitute(
        title=html.escape(title), style=player_style(), replay=embed(recording), script=player_script()
    )


def embed(recording: dict[str, Any]) -> str:
    """Return an element that `player_script` turns into a player."""
    data = json.dumps(upgrade(recording), separators=(",", ":")).replace("<", "\\u003c")  # no </script>
    return (
        f'<div class="replay"><script type="application/json">{data}</script>'
        "<p>To watch this game, open the file in a browser with JavaScript on.</p></div>"
    )


def player_style() -> str:
    return _read("player.css")


def player_script() -> str:
    """Return the player's JavaScript, which belongs after the last replay on the page."""
    return "\n".join(['"use strict";', *map(_read, _SCRIPTS)])


@cache
def _read(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
