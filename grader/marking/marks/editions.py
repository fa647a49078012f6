"""Work that was written for another edition of the assignment, or for the rules of another term."""

from dataclasses import replace

from grader.marking.results import ReviewItem, StudentResult
from grader.student.core.finding import Part, as_text, words

OTHER_EDITION = "other-edition"
OTHER_RULES = "other-rules"
NOT_YET_MARKED = "edition-not-marked"


def one_item_for_edition(result: StudentResult) -> StudentResult:
    """Turn the items of each problem into one, about the whole submission."""
    if old := [item for item in result.review if item.code == OTHER_RULES]:
        parts = [words(f"Seen in {', '.join(str(item.problem) for item in old)}."), *old[0].parts]
        whole = replace(old[0], problem=None, message=as_text(parts, for_staff=True), parts=parts)
        result = replace(result, review=[whole, *(item for item in result.review if item not in old)])
    items = [item for item in result.review if item.edition]
    if not items:
        return result
    remedy = f"For that, use the desk or `pacgrade remark` with `--assignment {items[0].edition}`."
    question = Part("question", f"Should it be marked as its own edition? {remedy}")
    parts = [*(item.parts[0] for item in items), question]
    whole = ReviewItem(
        None, OTHER_EDITION, as_text(parts), "Written for another edition", parts, items[0].edition
    )
    return replace(result, review=[whole, *(item for item in result.review if item not in items)])


def awaiting_edition(result: StudentResult, edition: str) -> StudentResult:
    """Give no total until the work has been marked as the edition that was chosen for it."""
    seen = words(f"The staff chose to mark this work as {edition}, and that marking has not finished.")
    parts = [seen, Part("question", f"Use the desk, or `pacgrade remark` with `--assignment {edition}`.")]
    waiting = ReviewItem(None, NOT_YET_MARKED, as_text(parts), f"Not yet marked as {edition}", parts, edition)
    return replace(
        result, total=None, review=[waiting, *(each for each in result.review if not each.edition)]
    )
