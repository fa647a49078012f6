import pytest

from grader.marking.errors import SetupError
from grader.marking.marks.policy import apply_policy
from grader.marking.results import student_result
from grader.marking.settings import Settings, default_settings_text, read_settings
from grader.marking.submission import Status, Submission
from grader.marking.verdict import ProblemHeading, Verdict
from grader.pacman.game.editions import default_points
from grader.student.core.finding import Finding

HOUR = 3600


@pytest.fixture
def settings_from(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "settings.toml").write_bytes(text.encode(encoding))
        return read_settings(tmp_path / "settings.toml")

    return read


def result_of(settings, **standing):
    submission = Submission("s", "s", **standing)
    verdicts = [(ProblemHeading("p1", "", 100), Verdict([Finding("slip", "", cost=0.2)]))]
    return apply_policy(student_result(submission, verdicts), submission, settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_written_defaults_are_the_defaults(settings_from, encoding):
    points = default_points("pacman")
    text = default_settings_text(points).replace("\n", " \r\n")
    assert settings_from(text, encoding) == Settings(weights=points)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[late]\npercent_a_day = 5",
            r"late\.percent_a_day is not a known key\. Did you mean percent_per_day",
        ),
        ("percent_per_day = 5", "percent_per_day is in the wrong section"),
        ("[late]\npercent_per_day = 150", r"late\.percent_per_day must be at most 100, and is 150"),
        ("[weights]\np1 = 7,5", "line 2"),
        ("[weights]\np1 = nan", r"weights\.p1"),
        ("[weights]\np7 = 1", r"weights\.p7 is not a problem"),
        ("[policy]\ndrafts = 'yes'", r"policy\.drafts = 'yes': .*'review'"),
        ("format = 2", "format = 2"),
        ("\ufeff \r\n", "is empty"),
    ],
)
def test_a_wrong_key_or_value_is_named(settings_from, text, message):
    with pytest.raises(SetupError, match=message):
        settings_from(text).points(default_points("pacman"))


def test_a_no_break_space_is_a_space(settings_from):
    assert settings_from("[late]\n\xa0percent_per_day\xa0=\xa05\xa0").late.percent_per_day == 5


@pytest.mark.parametrize(
    ("seconds", "total"), [(0, 80), (600, 80), (601, 72), (24 * HOUR, 72), (27 * HOUR, 64), (73 * HOUR, 0)]
)
def test_lateness_counts_by_the_day(settings_from, seconds, total):
    result = result_of(
        settings_from("[late]\npercent_per_day = 10\ngrace_minutes = 10\nmost_days = 3"), seconds_late=seconds
    )
    assert result.total == total
    assert sum(finding.points_lost for finding in result.findings) == 80 - total


def test_unknown_lateness_goes_to_review_only_if_it_would_matter(settings_from):
    assert result_of(Settings(), seconds_late=None).review == []
    result = result_of(settings_from("late.percent_per_day = 10"), seconds_late=None)
    assert (result.total, [item.code for item in result.review]) == (80, ["late"])


@pytest.mark.parametrize(
    ("status", "text", "total", "reviews"),
    [
        (Status.DRAFT, "", 80, 1),
        (Status.DRAFT, "drafts = 'mark'", 80, 0),
        (Status.DRAFT, "drafts = 'zero'", 0, 0),
        (Status.DRAFT, "drafts = 'no-grade'", None, 0),
        (Status.MISSING, "", None, 0),
        (Status.NOT_RECEIVED, "no_submission = 'zero'", None, 0),
        (Status.MISSING, "no_submission = 'zero'", 0, 0),
    ],
)
def test_drafts_and_missing_work(settings_from, status, text, total, reviews):
    result = result_of(settings_from(f"[policy]\n{text}"), status=status)
    assert (result.total, len(result.review)) == (total, reviews)
