"""Name data by its content."""

import hashlib
import json


def digest(*parts: object) -> str:
    """A short name for some plain data; bytes count by their content."""
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:32]
