"""What the desk refuses, and how it serves students' files."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from flask import Flask

from grader.appeals import open_results
from grader.desk.web.guard import MOST_REQUEST_BYTES, guard
from grader.desk.web.publisher import Publisher
from grader.workflow import deciding
from tests.desk.course import PDF, SETTINGS, done, mark, refused
from tests.fixtures.desk import signed_in
from tests.fixtures.downloads import write

ITEM = "?student=12&problem=p2"


@pytest.fixture
def client(out, serve):
    with signed_in(serve(out), "Ann") as client:
        yield client


def form_for(client, item=ITEM, **fields):
    (sight,) = re.findall('data-sight="(.*?)"', client.get(f"/item{item}").text)
    return {"sight": sight, "reason": "Seen.", **fields}


def test_a_request_needs_the_token_our_host_and_our_origin(client, out):
    form = form_for(client)
    assert client.base_url.host == "127.0.0.1"
    with httpx.Client(base_url=client.base_url, headers=client.headers, trust_env=False) as stranger:
        for path in (
            "/",
            "/?token=wrong",
            "/?token=\xe9",
            "/name",
            "/status",
            f"/document{ITEM}&file=p1.py",
            "/x",
        ):
            assert stranger.get(path).status_code == 403
        assert stranger.post(f"/decide{ITEM}", data=form).status_code == 403
    port = client.base_url.port
    for headers in (
        {"Origin": "http://example.invalid"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": f"http://example.invalid:{port}", "Host": f"example.invalid:{port}"},
    ):
        assert client.post(f"/decide{ITEM}", data=form, headers=headers).status_code == 403
    assert not (out / "overrides.toml").exists()
    tunnel = {"Origin": "http://localhost:9", "Host": "localhost:9"}
    assert client.post(f"/decide{ITEM}", data=form, headers=tunnel).status_code == 200


@pytest.mark.parametrize(
    ("bound", "asked", "status"),
    [("0.0.0.0", "192.0.2.1:80", 302), ("0.0.0.0", "example.invalid", 403), ("127.0.0.1", "192.0.2.1", 403)],
)
def test_only_a_desk_that_was_opened_to_others_answers_to_other_addresses(bound, asked, status):
    guard(app := Flask(__name__), "t", bound)  # nothing listens: the app is called directly
    assert app.test_client().get("/?token=t", headers={"Host": asked}).status_code == status


def test_a_wrong_form_is_explained_and_saves_nothing(client, out):
    for path, fields, words in (
        ("/decide", {"points": "lots"}, "'lots' is not a number"),
        ("/decide", {"points": "-1"}, "between 0 and 60"),
        ("/decide", {"reason": " "}, "reason in words"),
        ("/decide", {"reason": "x" * MOST_REQUEST_BYTES}, "at most 2 MB"),
        ("/decide-many", {}, "No item is ticked"),
        ("/slip", {"fix": "made-up", "slips": "1"}, "no longer has this fix"),
        ("/try", {"file": "../p2.py", "text": "x"}, "not one of this student's files"),
        ("/comment", {"file": "p2.py", "line": "x", "text": "x"}, "whole number"),
    ):
        assert words in client.post(path + ITEM, data=form_for(client, **fields)).json()["error"]
    assert not (out / "overrides.toml").exists()


def test_only_a_pdf_is_ever_shown_by_the_browser(client):
    pdf, svg, code = (
        client.get(f"/document?student=11&file={n}") for n in ("report.pdf", "page.svg", "p1.py")
    )
    assert (pdf.content, pdf.headers["content-type"]) == (PDF, "application/pdf")
    for other in (svg, code):
        assert other.headers["content-type"] == "application/octet-stream"
        assert other.headers["content-disposition"].startswith("attachment")
    assert client.get("/document?student=11&file=../secret.txt").status_code == 400
    assert "One &amp; two.\nThree." in client.get("/item?student=14&problem=report").text
    assert client.get("/feedback?student=12").headers["content-security-policy"] == "sandbox allow-scripts"


def test_the_desk_follows_commands_hand_edits_and_new_markings(client, course, out):
    def left():
        return int(re.findall(r"(\d+) items? left", client.get(f"/item{ITEM}").text)[0])

    form = form_for(client)
    done("override", out, 13, "--problem", "p2", "--keep", "--reason", "By a command.")
    assert left() == 5
    (out / "overrides.toml").write_text("[[override]]\noops")
    assert "overrides.toml" in client.get("/").text
    (out / "overrides.toml").write_text("")
    assert left() == 6
    write(course / "settings.toml", "weights.p2 = 1\n" + SETTINGS)
    mark(course)
    assert "marked again since" in client.post(f"/decide{ITEM}", data=form).json()["error"]


def test_of_decisions_made_at_one_moment_none_is_lost(client, out):
    form = form_for(client)

    def decide(number):
        if number % 2:
            return client.post(f"/decide{ITEM}", data=form | {"points": str(number)}).raise_for_status()
        with open_results(out) as marked:
            return deciding.decide(
                marked, [deciding.draft(marked, marked.find("12"), "p2", number, "Seen.")], "Bob", seen=()
            )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(decide, range(16)))
    with open_results(out) as marked:
        (rivals,) = marked.decisions.conflicts("12")
    assert sorted(each.points for each in rivals) == list(range(16))


def test_a_port_that_is_taken_is_named(out):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refused("serve", out, "--port", taken.getsockname()[1])


@pytest.mark.slow
def test_reports_that_could_not_be_written_are_shown_as_a_fault_and_tried_again(out):
    def fault_after(publisher):
        publisher.ask()
        while publisher.is_behind:
            time.sleep(0.01)
        return publisher.fault

    with Publisher(out) as publisher:
        write(out / "overrides.toml", "[[override]]")
        assert "student is missing" in fault_after(publisher)
        (out / "overrides.toml").unlink()
        assert fault_after(publisher) == ""
        assert any("Upload grading worksheet" in line for line in publisher.lines)


def test_the_count_of_items_left_follows_the_filter_and_each_decision(client, out):
    def left():
        pages = (client.get(f"/item?student=11&{chosen}").text for chosen in ("", "only=p2", "share=2/2"))
        return [int(re.search(r"(\d+) items? left", page)[1]) for page in pages]

    assert left() == [6, 2, 3]
    done("override", out, 12, "--problem", "p2", "--keep", "--reason", "Misnamed.")
    assert left() == [5, 1, 2]
    done("undo", out)
    assert left() == [6, 2, 3]
