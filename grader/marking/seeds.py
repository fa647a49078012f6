"""Everything random in a marking comes from the course secret, through here."""

import hmac
import random


def derive_seed(secret: str, *labels: object) -> int:
    """Student code sees some of these; a keyed hash keeps it from working out the secret or the others."""
    message = "/".join(map(str, labels)).encode()
    return int.from_bytes(hmac.digest(secret.encode("utf-8", "surrogateescape"), message, "sha256")[:16])


def derive_rng(secret: str, *labels: object) -> random.Random:
    return random.Random(derive_seed(secret, *labels))
