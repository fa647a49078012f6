"""Tell whether honest code may have failed only because it ran in WebAssembly."""

from grader.marking.levels import WASM_PYTHON
from grader.student.core.answer import Answer
from grader.student.core.surroundings import outside_cause

# By what the host or the guest says was lacking.
_LACKS = {
    "threads": "it starts a thread, and WebAssembly has none.",
    "processes": "it uses other processes, and WebAssembly has none.",
    "stack": "WebAssembly ended it, as it does when calls are nested very deeply.",
}


def lack_behind(answer: Answer, lacked: str | None) -> str | None:
    """The cause, in words that follow "because"."""
    if answer.detail.startswith("Stack overflow"):  # Python's own words, when it notices in time
        return _LACKS["stack"]
    if lacked in _LACKS:
        return _LACKS[lacked]
    if answer.error == "OverflowError":
        return "sizes and indexes have only 32 bits in WebAssembly."
    if answer.error == "TypeError" and answer.library:
        return f"it ran on Python {WASM_PYTHON}, whose {answer.library} refuses more than older ones did."
    cause = outside_cause(answer)
    return cause.words if cause else None
