"""Work that was written for another edition of the assignment, or for the rules of another term."""

import re
from dataclasses import replace

from grader.marking.results import ReviewItem, StudentResult
from grader.student.core.finding import Part, as_text, words

OTHER_EDITION = "other-edition"
OTHER_RULES = "other-rules"


def edition_named(item: ReviewItem) -> str | None:
    found = re.search(r"--assignment ([\w-]+)", item.message) if item.code == OTHER_EDITION else None
    return found[1] if found else None


def one_item_for_edition(result: StudentResult) -> StudentResult:
    """Turn the items of each problem into one, about the whole submission."""
    if old := [item for item in result.review if item.code == OTHER_RULES]:
        parts = [words(f"Seen in {', '.join(str(item.problem) for item in old)}."), *old[0].parts]
        whole = replace(old[0], problem=None, message=as_text(parts), parts=parts)
        result = replace(result, review=[whole, *(item for item in result.review if item not in old)])
    items = [item for item in result.review if item.code == OTHER_EDITION]
    if not items:
        return result
    remedy = f"For that, use the desk or `pacgrade remark` with `--assignment {edition_named(items[0])}`."
    question = Part("question", f"Should it be marked as its own edition? {remedy}")
    parts = [*(words(item.message.partition("\n")[0]) for item in items), question]
    whole = ReviewItem(None, OTHER_EDITION, as_text(parts), "Written for another edition", parts)
    return replace(result, review=[whole, *(item for item in result.review if item not in items)])
