from random import Random

import pytest

from labs.geister import play
from labs.geister.game import bots


@pytest.fixture
def small_corpus(monkeypatch):
    monkeypatch.setattr(play, "_corpus", lambda: bots.corpus(Random(0), games_per_pairing=2))
