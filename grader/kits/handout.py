"""Any assignment's handout, as a page to read or print."""

import jinja2
from markdown_it import MarkdownIt

MARKDOWN, HTML = "handout.md", "handout.html"


def handout_page(markdown: str) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.kits"), autoescape=True, keep_trailing_newline=True
    )
    title = markdown.split("\n")[0].removeprefix("# ")
    return templates.get_template(HTML).render(title=title, body=MarkdownIt("js-default").render(markdown))
