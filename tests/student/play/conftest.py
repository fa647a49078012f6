from dataclasses import replace
from importlib import import_module
from random import Random

import pytest

from grader.lab.trying import folder_of
from labs.geister import play
from labs.geister.game import bots


@pytest.fixture
def small_corpus(monkeypatch):
    monkeypatch.setattr(play, "_corpus", lambda: bots.corpus(Random(0), games_per_pairing=2))


@pytest.fixture
def set_lives(monkeypatch):
    """Shorten an arcade game. The lab is loaded first, so that no module keeps the changed rules."""

    def change(lab, lives):
        package = f"labs.{folder_of(lab).path.name}"
        import_module(f"{package}.play")
        game = import_module(f"{package}.game")
        monkeypatch.setattr(game, "RULES", replace(game.RULES, lives=lives))

    return change
