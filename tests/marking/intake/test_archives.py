"""A bad archive costs its sender alone, and goes to review with the cause."""

import io
import stat
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.marking.intake import limits
from grader.marking.intake.reading import HandIn, read_all
from grader.marking.intake.tree import File, Folder
from tests.fixtures.downloads import codes, read, work, write, zipped
from tests.helpers import ROOT


def with_index_field(data, offset, layout, value):
    """Change a field of the first entry in the zip's index."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


def with_index_of(entries, name=b"a"):
    entry = b"PK\x01\x02" + bytes(24) + struct.pack("<H", len(name)) + bytes(16) + name
    return entry * entries + struct.pack("<4s8xLLH", b"PK\x05\x06", len(entry) * entries, 0, 0)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else work())


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


UNREADABLE = {
    "a rar archive": lambda: b"Rar!\x1a\x07",
    "a 7z archive": lambda: b"7z\xbc\xaf\x27\x1c",
    "an empty file": lambda: b"",
    "its end is missing": lambda: zipped(work())[:200],
    "Bad CRC": lambda: zipped({"p1.py": "hello"}, zipfile.ZIP_STORED).replace(b"hello", b"jello"),
    "has a password": lambda: with_index_field(zipped({"p1.py": ""}), 8, "<H", 1),
    "compressed with bzip2": lambda: zipped(work(), zipfile.ZIP_BZIP2),
    "more than 5 MB": lambda: zipped({"p1.py": bytes(20 * limits.MB)}),
    "damaged": lambda: with_index_field(zipped({"p1.py": bytes(20 * limits.MB)}), 24, "<L", 10),
    "more than 500 MB": lambda: with_index_field(nested(2), 24, "<L", 501 * limits.MB),
    "more than 60,000 files": lambda: with_index_of(60_001),
    "longer than 10 MB": lambda: with_index_of(400, b"a" * 60_000),
    "more than 1,000 Python files": lambda: zipped(work() | {f"m{n}.py": "" for n in range(1000)}),
    "more than 50 archives": lambda: zipped({f"{n}.zip": zipped({}) for n in range(50)}),
    "zips are nested more than 4": lambda: nested(5),
    "folders are nested more than 40": lambda: zipped(work("a/" * 20_000)),
}


@pytest.mark.slow
@pytest.mark.parametrize("cause", UNREADABLE)
@pytest.mark.parametrize("source", ["class", "download.zip"])
def test_an_unreadable_archive_is_refused_in_little_memory(tmp_path, cause, source):
    files = {
        "A_1_assignsubmission_file/a.zip": UNREADABLE[cause](),
        "B_2_assignsubmission_file/a.zip": nested(4),
    }
    write(tmp_path / source, files)
    tracemalloc.start()
    try:
        bad, good = read(tmp_path / source).submissions
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (bad.files, codes(bad), len(good.files)) == ({}, {"unreadable-submission": True}, 7)
    assert cause in bad.findings[0].message
    assert peak < 15 * limits.MB


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([("../p2.py", "x")], "leads outside"),
        ([("a\\..\\..\\p2.py", "x")], "leads outside"),
        ([("/tmp/p2.py", "x")], "leads outside"),
        ([("C:\\p2.py", "x")], "leads outside"),
        ([(link("p2.py"), "../solutions/p2.py")], "is a link"),
        ([("p2.py", "x"), ("./p2.py", "y")], "more than one file has that name"),
        ([("newer.rar", "Rar!")], "a rar archive"),
    ],
)
def test_a_bad_entry_is_refused_and_the_rest_is_marked(tmp_path, entries, cause):
    (found,) = read(write(tmp_path / "s.zip", zipped([("p1.py", ""), *entries]))).submissions
    assert (set(found.files), codes(found)) == ({"p1.py"}, {"refused-file": True})
    assert cause in found.findings[0].message


@pytest.mark.parametrize("source", ["class", "class/s"])
def test_a_students_links_on_disk_are_not_followed(tmp_path, source):
    folder = write(tmp_path / "class" / "s", {"parse.py": ""})
    (folder / "p1.py").symlink_to(ROOT / "solutions" / "p1.py")
    (folder / "more").symlink_to(ROOT / "solutions")
    (found,) = read(tmp_path / source).submissions
    assert (set(found.files), codes(found)) == ({"parse.py"}, {"refused-file": True})


def test_names_that_could_not_be_written_are_left_out(tmp_path):
    odd = {
        "p1.py/a.py": "",
        "x" * 300 + ".py": "",
        "c:d.py": "",
        "a\n/b.py": "",
        "語" * 60 + "/" + "語" * 99: "",
    }
    (found,) = read(write(tmp_path / "s.zip", work() | odd)).submissions
    assert set(found.files) == {*work()}


def test_a_large_report_and_environment_are_no_trouble(tmp_path):
    packages = {f"env/lib/site-packages/m{n}.py": "" for n in range(3000)}
    data = with_index_field(zipped({"report.pdf": ""} | packages | work()), 24, "<L", 900 * limits.MB)
    (found,) = read(write(tmp_path / "s.zip", data)).submissions
    assert (len(found.files), codes(found)) == (7, {})


@pytest.mark.slow
def test_a_class_of_large_submissions_is_read_whole_and_not_held_in_memory(tmp_path):
    write(tmp_path, {f"{n}.zip": {"p1.py": bytes(4 * limits.MB)} for n in range(20)})
    tracemalloc.start()
    try:
        submissions = read(tmp_path).submissions
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert [len(each.files["p1.py"]) for each in submissions] == [4 * limits.MB] * 20
    assert peak < 30 * limits.MB


SAMPLE = zipped({"a/p1.py": "x = 1\n" * 9, "b.zip": zipped({"p2.py": "y"})}, zipfile.ZIP_STORED)


@given(st.lists(st.tuples(st.integers(0, len(SAMPLE) - 1), st.binary(max_size=4)), max_size=4))
def test_no_damage_to_a_zip_ends_in_a_traceback(changes):
    data = bytearray(SAMPLE)
    for start, new in changes:
        data[start : start + len(new)] = new
    file = File("s.zip", len(data), lambda: io.BytesIO(data))
    (found,) = read_all([HandIn("s", "s", Folder("s", lambda: [file]))], ("p1.py", "p2.py"))
    assert found.files or codes(found) == {"unreadable-submission": True}
