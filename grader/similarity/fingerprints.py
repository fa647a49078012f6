"""Turn source files into fingerprints: hashes of runs of tokens, which stay the same under renaming.

They are our own because copydetect compares every pair of files in full, where these go into one index.
"""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from grader.similarity.tokens import tokens
from grader.student.text import decode_text

RUN = 12  # tokens in a fingerprint: a line or two. Longer runs are more easily broken by small edits
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying modulo 2**64 loses nothing

Fingerprints = NDArray[np.uint64]


@dataclass(frozen=True)
class TokenizedFile:
    name: str
    lines: list[str]
    token_lines: list[int]  # the line that each token is on
    fingerprints: Fingerprints  # of the run that starts at each token


def tokenize_files(files: Mapping[str, bytes]) -> list[TokenizedFile]:
    return [_read_file(name, decode_text(data)) for name, data in sorted(files.items())]


def distinct_fingerprints(files: Mapping[str, bytes]) -> Fingerprints:
    """The files' fingerprints, sorted. Code that a student repeats in several files counts once."""
    return union(file.fingerprints for file in tokenize_files(files))


def joined(parts: Iterable[Fingerprints]) -> Fingerprints:
    return np.concatenate([np.empty(0, np.uint64), *parts])


def union(parts: Iterable[Fingerprints]) -> Fingerprints:
    return np.unique(joined(parts))


def _read_file(name: str, text: str) -> TokenizedFile:
    text = text.replace("\xa0", " ")  # as in code pasted from a web page
    kinds, gaps, token_lines = [], [], []
    last_seen: dict[tuple[str, str], int] = {}
    for position, (kind, word, line) in enumerate(tokens(text)):
        kinds.append(_code(kind))
        gaps.append(position - last_seen.get((kind, word), position))
        token_lines.append(line)
        last_seen[kind, word] = position
    hashes = _hash_runs(np.array(kinds, np.uint64), np.array(gaps, np.uint64))
    return TokenizedFile(name, text.split("\n"), token_lines, hashes)


def _hash_runs(kinds: Fingerprints, gaps: Fingerprints) -> Fingerprints:
    """Hash each run. A token counts as its kind and the distance back to its last use in that run.

    So `a = a + b` matches `x = x + y` but not `x = y + z` (Baker's parameterised matching).
    """
    count = max(len(kinds) - RUN + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for offset in range(RUN):
        gap = gaps[offset : offset + count]
        hashes = (hashes + kinds[offset : offset + count] + gap * (gap <= offset)) * _MULTIPLIER
    return hashes


@cache
def _code(kind: str) -> int:
    """Number a kind of token, alike in every process, unlike `hash`. The low bits are left for the gap."""
    return zlib.crc32(kind.encode()) << 8
