"""What the desk refuses, and how it serves students' files."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from flask import Flask

from grader.appeals import open_results
from grader.desk.files import document_text
from grader.desk.web.background import Background
from grader.desk.web.guard import MOST_REQUEST_BYTES, guard
from grader.marking.store.locks import locked
from grader.workflow import deciding
from tests.desk.course import PDF, SETTINGS, done, mark, refused
from tests.fixtures.desk import settled, signed_in
from tests.fixtures.downloads import write, zipped

ITEM = "?student=12&problem=p2"


@pytest.fixture
def client(out, serve, no_reports):
    with signed_in(serve(out), "Ann") as client:
        yield client


def form_for(client, item=ITEM, **fields):
    (version,) = re.findall('data-page-version="(.*?)"', client.get(f"/item{item}").text)
    return {"page_version": version, "reason": "Seen.", **fields}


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
    ("asked", "status"), [("[::1]:80", 302), ("localhost", 302), ("example.invalid", 403), ("192.0.2.1", 403)]
)
def test_the_desk_answers_to_loopback_alone(asked, status):
    guard(app := Flask(__name__), "t")  # nothing listens: the app is called directly
    assert app.test_client().get("/?token=t", headers={"Host": asked}).status_code == status


def test_a_wrong_form_is_explained_and_saves_nothing(client, out):
    for path, fields, words in (
        ("/decide", {"points": "lots"}, "'lots' is not a number"),
        ("/decide", {"points": "-1"}, "between 0 and 60"),
        ("/decide", {"reason": " "}, "reason in words"),
        ("/decide", {"reason": "x" * MOST_REQUEST_BYTES}, "at most 2 MB"),
        ("/remark", {"edition": "pacman-2023"}, "not waiting to be marked as that edition"),
        ("/decide-many", {}, "No item is ticked"),
        ("/slip", {"fix": "made-up", "slips": "1"}, "no longer has the fix"),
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
    assert "--accept-edits" in client.post(f"/decide{ITEM}", data=form).json()["error"]
    done("review", out, "--accept-edits")
    write(course / "settings.toml", "weights.p2 = 1\n" + SETTINGS)
    mark(course)
    assert "changed since this page opened" in client.post(f"/decide{ITEM}", data=form).json()["error"]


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


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<w:t>Case</w:t><w:tab/><w:t>9</w:t><w:tab /><w:t>43%</w:t><w:br/><w:t>Next</w:t>",
            "Case\t9\t43%\nNext",
        ),
        ('<w:t>a</w:t><w:br w:type="page"/><w:t>b</w:t><w:cr/><w:t>c</w:t><w:noBreakHyphen/>', "a\nb\nc-"),
        ("<w:tr>" + "<w:tc><w:p><w:t>1</w:t></w:p></w:tc>" * 2 + "</w:tr><w:t>2</w:t>", "1\t1\t\n2"),
        ('<w:t xml:space="preserve">a </w:t><w:pPr><w:tab w:pos="7"/></w:pPr><m:t>x</m:t>', "a x"),
        ("<w:delText>no</w:delText><wp:posOffset>9525</wp:posOffset><w:instrText>TOC</w:instrText>", ""),
    ],
)
def test_a_docx_keeps_its_spacing_and_shows_only_its_words(markup, text):
    assert document_text("a.docx", zipped({"word/document.xml": markup}))[0] == text


def test_a_mark_is_not_kept_once_the_decision_that_gave_it_is_undone(client, out):
    done("override", out, 12, "--problem", "p2", "--points", 10, "--reason", "For effort.")
    form = form_for(client)
    done("undo", out)
    assert client.post(f"/decide{ITEM}", data=form).status_code == 409
    assert re.search(r"undid \w+: Bo 12, p2: set to 10", done("history", out))


@pytest.mark.slow
def test_a_second_marking_at_once_is_told_to_wait_and_can_be_tried_again(client, out):
    with locked(out, "marking"):
        client.post(f"/remark{ITEM}", data=form_for(client)).raise_for_status()
        assert "busy with marking" in settled(client)["markings"]
    client.post(f"/remark{ITEM}", data=form_for(client)).raise_for_status()
    assert "was marked again" in settled(client)["markings"]
    client.post("/dismiss", data={"marked": "12"})
    assert not settled(client)["markings"].strip()


def test_a_port_that_is_taken_is_named(out):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refused("serve", out, "--port", taken.getsockname()[1])


@pytest.mark.slow
def test_reports_that_could_not_be_written_are_shown_as_a_fault_and_tried_again(out):
    def written():
        background.publish()
        while background.is_behind:
            time.sleep(0.01)
        return background.written

    with closing(Background(out)) as background:
        write(out / "overrides.toml", "[[override]]")
        assert "student is missing" in written().fault
        (out / "overrides.toml").unlink()
        assert written().fault == ""
        assert any("Held back" in line for line in background.written.lines)


def test_the_count_of_items_left_follows_the_filter_and_each_decision(client, out):
    def left():
        pages = (client.get(f"/item?student=11&{chosen}").text for chosen in ("", "only=p2", "share=2/2"))
        return [int(re.search(r"(\d+) items? left", page)[1]) for page in pages]

    assert left() == [6, 2, 3]
    done("override", out, 12, "--problem", "p2", "--keep", "--reason", "Misnamed.")
    assert left() == [5, 1, 2]
    done("undo", out)
    assert left() == [6, 2, 3]
