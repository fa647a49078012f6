"""The replay page, and the parts with which another page embeds a replay."""

from __future__ import annotations

import html
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from grader.student.pacman.replay import to_json

_WEB = Path(__file__).parent / "web"
_SCRIPTS = ("shapes.js", "board.js", "recording.js", "scene.js", "pane.js", "player.js")


def replay_page(recording: dict[str, Any], title: str) -> str:
    return Template(_read("page.html")).substitute(
        title=html.escape(title), style=player_style(), replay=embed(recording), script=player_script()
    )


def embed(recording: dict[str, Any]) -> str:
    """An element that `player_script` turns into a player."""
    return (
        f'<div class="replay"><script type="application/json">{to_json(recording)}</script>'
        "<p>To watch this game, open the file in a browser with JavaScript on.</p></div>"
    )


def player_style() -> str:
    return _read("player.css")


def player_script() -> str:
    """Belongs after the last replay on the page."""
    return "\n".join(['"use strict";', *map(_read, _SCRIPTS)])


@cache
def _read(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
