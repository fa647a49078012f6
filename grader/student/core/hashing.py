"""Seeds made from the course secret, and short names for data."""

import hashlib
import hmac
import json
import random
import re


def derive_seed(secret: str, *labels: object) -> int:
    """A seed for these labels. The hash is keyed, so code that sees one seed cannot work out another."""
    message = "/".join(map(str, labels)).encode()
    return int.from_bytes(
        hmac.digest(secret.encode("utf-8", "surrogateescape"), message, "sha256")[:16], "big"
    )


def derive_rng(secret: str, *labels: object) -> random.Random:
    return random.Random(derive_seed(secret, *labels))


def is_for_practice(secret: str) -> bool:
    """Whether a secret is that of a practice round. Its form says so, and none can serve both kinds."""
    return bool(re.fullmatch("practice-[0-9a-f]{32}", secret))


def digest(*parts: object) -> str:
    """A short name for some plain data; bytes count by their content."""
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:32]
