"""Make every source of randomness in `random` follow the marker's seed."""

from __future__ import annotations

import random
from typing import Any

_really_seed = random.Random.seed


def control_randomness(seed: int, obey_seeding: bool) -> None:
    """Start `random` from `seed`.

    With `obey_seeding`, a seed that the student names takes effect. Without it, re-seeding does nothing,
    so a pinned seed cannot make every game the same, and each new generator gets a seed of its own.
    """
    source = random.Random()
    _really_seed(source, seed)

    def seed_generator(self: random.Random, a: Any = None, version: int = 2) -> None:
        if obey_seeding and a is not None:
            _really_seed(self, a, version)
        elif obey_seeding or not hasattr(self, "gauss_next"):  # which the first seeding sets
            _really_seed(self, source.getrandbits(128))

    shared = random.random.__self__  # type: ignore[attr-defined]
    _really_seed(shared, source.getrandbits(128))
    setattr(random.Random, "seed", seed_generator)  # noqa: B010
    vars(random).update(seed=shared.seed, _urandom=source.randbytes)  # the latter feeds SystemRandom
