"""A program written against a release keeps working. More may be added; nothing may be taken away."""

import json
import re
from pathlib import Path

import pytest

from tests.helpers import ROOT, run_python
from tests.released.interface import commands, describe

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_text())


def in_order(parameters):
    return [each for each in parameters if re.search(" (POSITIONAL|VAR_POSITIONAL|argument)", each)]


def assert_takes_every_call(now, then):
    assert set(then) <= set(now)
    assert in_order(now)[: len(in_order(then))] == in_order(then)
    assert [each for each in now if each.endswith(" required") and each not in then] == []


@pytest.mark.parametrize("path", RELEASED["names"])
def test_a_public_name_keeps_its_members_and_signatures(path):
    now = describe(path)
    for member, parameters in RELEASED["names"][path].items():
        assert member in now
        if parameters is not None:
            assert_takes_every_call(now[member], parameters)


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_a_command_keeps_its_arguments_and_options(command):
    assert_takes_every_call(commands()[command], RELEASED["commands"][command])


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("grader check", "--folder PROBLEM"),
        ("grader pack", "--folder"),
        ("grader watch", "FILE PROBLEM CASE K --page --from --speed --step --game --expected"),
        ("labs.fuzzy.train", "--games --tests --seed --load --save --curve --page --folder"),
    ],
)
def test_a_students_command_keeps_its_options(command, options):
    usage = run_python("-m", *command.split(), "--help").stdout
    assert set(options.split()) <= set(re.findall(r"[-\w]+", usage))


def test_the_package_says_that_it_is_typed():
    assert (ROOT / "grader" / "py.typed").is_file()
