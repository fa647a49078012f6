"""Decide which of a submission's Python files are marked, and under which names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.marking.intake.limits import Unreadable
from grader.marking.intake.search import Found, Location, Source
from grader.student.core.file_kinds import is_named_after, kind_by_content, kind_of, wrong_kinds
from grader.student.core.finding import Finding
from grader.student.core.reading_code import is_like_a_starter, words_imported
from grader.student.text import printable

# What browsers, Finder, Explorer, Notepad and Canvas add to a name.
_DECORATION = re.compile(r"(?: ?\(\d{1,3}\)|[ -]\d{1,2}| (?:- )?copy){0,3}(?:\.py){1,2}(?:\.txt)?")
_PORTABLE_PATH = re.compile(r'(?:[^<>:"|?*./\x00-\x1f]{1,60}/){0,8}\w{1,60}\.py')
_MOST_LISTED = 5

Copies = dict[str, list[Source]]  # an expected name -> the files that could be it, best first


def choose_files(found: Found, expected: tuple[str, ...]) -> tuple[dict[str, bytes], tuple[Finding, ...]]:
    """Choose the files to mark, and say what was done to get them. Raises Unreadable if there are none."""
    folders = _ranked_folders(found.sources, expected)
    if not folders:
        holds = f" It holds {', '.join(found.examples)}" if found.examples else " It is empty"
        raise Unreadable(_refusals(found) or f"it has none of {', '.join(expected)}.{holds}")
    home = next(iter(folders))
    copies = {name: [each for some in folders.values() for each in some.get(name, [])] for name in expected}
    chosen = {name: some[0] for name, some in copies.items() if some}

    files = {name: source.data for name, source in chosen.items()}
    taken = {source for some in copies.values() for source in some}
    for path, source in _helpers(found.sources, home):
        # An import with capitals must still work once P1.py is p1.py.
        has_capitals = source.place == home and source.name != source.name.lower()
        if source not in taken or (has_capitals and _is_imported(source.name, files.values())):
            files.setdefault(path, source.data)
    doubts = *_wrong_kinds(found, chosen, expected), *_doubts(found, copies, home)
    return files, (*doubts, *_repairs(found, chosen, home))


def stands_for(name: str, expected: tuple[str, ...]) -> str | None:
    """The expected file that `P1.PY` or `p3 (1).py` is meant to be."""
    lower, stems = name.lower(), {wanted: wanted.removesuffix(".py") for wanted in expected}
    started = (wanted for wanted, stem in stems.items() if lower.startswith(stem))
    return next((wanted for wanted in started if _DECORATION.fullmatch(lower, len(stems[wanted]))), None)


def _ranked_folders(sources: list[Source], expected: tuple[str, ...]) -> dict[Location, Copies]:
    """Rank the folders that have an expected file, best first. docs/platforms.md states the rule."""
    folders: dict[Location, Copies] = defaultdict(lambda: defaultdict(list))
    newest: dict[object, tuple[int, ...]] = defaultdict(tuple)  # by folder, and by outermost zip
    for source in sorted(sources, key=_name_rank, reverse=True):
        if name := stands_for(source.name, expected):
            folders[source.place][name].append(source)
            for scope in (source.place, _outer_zip(source.place)):
                newest[scope] = max(newest[scope], source.saved)

    def rank(place: Location) -> tuple[object, ...]:
        by_zip = (-len(place.archives), newest[_outer_zip(place)])
        names = [part.removesuffix(".zip") for part in place.parts]
        written = sum(not is_like_a_starter(copies[0].data) for copies in folders[place].values())
        return written, len(folders[place]), by_zip, -len(place.parts), newest[place], names

    return {place: folders[place] for place in sorted(folders, key=rank, reverse=True)}


def _name_rank(source: Source) -> tuple[object, ...]:
    stem, is_written = source.name.removesuffix(".py"), not is_like_a_starter(source.data)
    return is_written, stem.isidentifier(), stem.islower(), source.saved, len(stem), stem


def _outer_zip(place: Location) -> tuple[str, ...]:
    return place.parts[: place.archives[0] + 1] if place.archives else ()


def _helpers(sources: list[Source], home: Location) -> Iterator[tuple[str, Source]]:
    """The files in and under `home` that could be imported, and written on any system."""
    for source in sources:
        if source.place.archives == home.archives and source.place.parts[: len(home.parts)] == home.parts:
            path = "/".join((*source.place.parts[len(home.parts) :], source.name))
            if _PORTABLE_PATH.fullmatch(path) and path.isprintable() and not path.startswith("grader/"):
                yield path, source


def _is_imported(name: str, sources: Iterable[bytes]) -> bool:
    return any(name.removesuffix(".py") in words_imported(source) for source in sources)


def _wrong_kinds(found: Found, chosen: dict[str, Source], expected: tuple[str, ...]) -> Iterator[Finding]:
    for name, source in chosen.items():
        if kind := kind_of(source.name, source.data):
            message = f"{printable(source.name)} is {kind}. It was marked as {name}."
            yield Finding("wrong-kind-of-file", message, question="Is it the file that was meant?")
    lacking = [name for name in expected if name not in chosen or is_like_a_starter(chosen[name].data)]
    sources = {source.place.path(source.name) for source in found.sources}
    others = {path: start for path, start in found.starts.items() if path not in sources}
    code = [source.data for source in chosen.values()]
    names = (path.rpartition("/")[2] for path, start in others.items() if kind_by_content(start))
    helpers = {name for name in names if name.endswith(".py") and _is_imported(name, code)} - set(expected)
    wanted, lacking = ([*each, *sorted(helpers)] for each in (expected, lacking))
    if named := list(wrong_kinds(others, wanted, lacking))[: len(expected)]:
        question = "Does it hold the work? If so, save its code and give that to `pacgrade remark --files`."
        yield Finding("wrong-kind-of-file", "\n".join(named), question=question)


def _doubts(found: Found, copies: Copies, home: Location) -> Iterator[Finding]:
    if found.refused:
        message = f"Part of the submission was not used: {_refusals(found)}."
        yield Finding("refused-file", message, question="Does that part matter?")
    # Equal files in another folder are rivals too, because the helpers beside them may differ.
    rivals = [
        other
        for some in copies.values()
        for other in some[1:]
        if other.place != some[0].place or other.data != some[0].data
    ]
    if rivals:
        others = _listed(str(each) if each.place == home else _folder(each.place) for each in rivals)
        used = _listed(str(some[0]) for some in copies.values() if any(each in rivals for each in some[1:]))
        if all(each.place != home for each in rivals):
            used = f"the files in {_folder(home)}"
        message = f"There is more than one copy. We marked {used}. We did not mark {others}."
        yield Finding("several-copies", message, question="Was the right copy marked?")
    if borrowed := [str(some[0]) for some in copies.values() if some and some[0].place != home]:
        used = f"those in {_folder(home)}, and {_listed(borrowed)}"
        message = f"Your files are in several folders. We used {used}."
        yield Finding("scattered-files", message, question="Do these files belong together?")
    for name in (name for name, some in copies.items() if not some):
        if alike := [str(source) for source in found.sources if is_named_after(source.name, name)]:
            message = f"There is no {name}. {_listed(alike)} has a similar name, but we did not use it."
            yield Finding("similar-name", message, question=f"Should it be marked as {name}?")


def _repairs(found: Found, chosen: dict[str, Source], home: Location) -> Iterator[Finding]:
    if len(home.archives) > 1:
        yield Finding("zip-in-zip", f"Your files were found in a zip inside a zip: {_folder(home)}.")
    elif len(home.parts) > len(home.archives):
        yield Finding("enclosing-folder", f"Your files were found in the folder {_folder(home)}.")
    for name, source in chosen.items():
        if source.name != name and not kind_of(source.name, source.data):
            yield Finding("renamed-file", f"{printable(source.name)} was marked as {name}.")
    if found.course_files:
        names = " and ".join(sorted(found.course_files))
        yield Finding("course-files", f"We used the course's own {names}, and not your copy.")


def _refusals(found: Found) -> str:
    """List the refused files by cause, giving each cause once."""
    paths = defaultdict(list)
    for path, cause in found.refused.items():
        paths[cause].append(path)
    return "; ".join(f"{cause} ({_listed(some, 2)})" for cause, some in paths.items())


def _folder(place: Location) -> str:
    return printable(place.path(), 120).removesuffix("/") or "the top folder"


def _listed(names: Iterable[str], most: int = _MOST_LISTED) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:most]) + (" and others" if len(distinct) > most else "")
