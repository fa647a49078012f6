"""Addresses, the token, and the shapes in which Moodle's errors arrive."""

import base64
import logging
from contextlib import closing

import httpx
import pytest

from grader.lms.moodle.web.activity import Activity
from grader.lms.moodle.web.site import Site, read_address, read_token
from grader.marking.errors import SetupError
from tests.lms.web.stand_in import TOKEN

PAGE = "/mod/assign/view.php?id=12"
MODULE_CALL = "core_course_get_course_module"


@pytest.mark.parametrize(
    ("typed", "site"),
    [
        (f"https://moodle.example{PAGE}", "https://moodle.example"),
        (
            f" HTTPS://Moodle.example:443/vle/2027{PAGE}&action=grading#top\n",
            "https://moodle.example/vle/2027",
        ),
        (f"https://name:password@moodle.example{PAGE}", "https://moodle.example"),
        (f"http://localhost:8000{PAGE}", "http://localhost:8000"),
        (f"http://[::1]{PAGE}", "http://[::1]"),
    ],
)
def test_an_address_is_read_as_the_browser_shows_it(typed, site):
    assert read_address(typed) == (site, 12)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (f"http://moodle.example{PAGE}", "https://"),
        (f"http://127.0.0.1.moodle.example{PAGE}", "https://"),
        (f"http://localhost@moodle.example{PAGE}", "https://"),
        ("https://moodle.example/course/view.php?id=12", "not an assignment's address"),
        ("https://moodle.example/mod/assign/view.php", "not an assignment's address"),
        ("https://moodle.example:port" + PAGE, "not an assignment's address"),
        (TOKEN, "not an assignment's address"),
    ],
)
def test_any_other_address_is_refused_and_not_echoed(typed, cause):
    with pytest.raises(SetupError, match=cause) as caught:
        read_address(typed)
    assert TOKEN not in str(caught.value)


def test_a_token_is_taken_bare_or_from_the_mobile_apps_link():
    link = "moodlemobile://token=" + base64.b64encode(f"site:::{TOKEN}:::private".encode()).decode()
    assert read_token(f" {TOKEN}\n") == read_token(link) == TOKEN
    for other in ("a password", "moodlemobile://token=x", ""):
        with pytest.raises(SetupError, match="not a Moodle token"):
            read_token(other)


@pytest.mark.parametrize(
    ("kind", "reply", "advice"),
    [
        (MODULE_CALL, {"errorcode": "invalidtoken", "message": f"Bad {TOKEN}"}, "how to get one"),
        (MODULE_CALL, {"errorcode": "accessexception", "message": ""}, "enable web services"),
        (MODULE_CALL, {"errorcode": "enablewsdescription", "error": ""}, "enable web services"),
        (MODULE_CALL, {"errorcode": "invalidrecordunknown", "message": "\x1b"}, r"Check its number.*\\x1b"),
        (MODULE_CALL, (403, {}, b""), "They may be off"),
        (MODULE_CALL, (200, {}, b"Warning: max_input_vars <EXCEPTION/>"), "as Moodle's web services do"),
        (MODULE_CALL, (503, {}, b""), "no answer in 3 tries: HTTP 503"),
        ("mod_assign_get_assignments", {"courses": [], "warnings": []}, "not an assignment in a course"),
        (
            "mod_assign_get_submissions",
            {"assignments": [], "warnings": [{"warningcode": "1"}]},
            "a teacher's",
        ),
        ("mod_assign_list_participants", [], "an editing teacher's"),
        ("mod_assign_get_participant", {"errorcode": "userisfilteredout"}, "Clear the filters"),
        ("download", {"errorcode": "invalidtoken", "error": ""}, "how to get one"),
    ],
)
def test_an_error_says_what_to_do(moodle, teacher, kind, reply, advice):
    moodle.submit(9001, {"p1.py": b"ann"})
    moodle.instead[kind] = lambda form: reply
    with pytest.raises(SetupError, match=advice) as caught:
        teacher.pull()
    assert TOKEN not in str(caught.value)
    assert moodle.calls.count(kind) <= 3


def test_a_time_out_is_tried_again_and_then_named(teacher, monkeypatch):
    tries = []

    def wait_in_vain(self, request):
        tries.append(request)
        raise httpx.ReadTimeout("")

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", wait_in_vain)
    with pytest.raises(SetupError, match=r"timed out .* give the same command"):
        teacher.pull()
    assert len(tries) == 3


def test_the_token_follows_no_redirect_and_no_link_to_another_site(moodle, teacher):
    elsewhere = moodle.site.replace("/lms", "/other")
    moodle.instead[MODULE_CALL] = lambda form: (307, {"Location": elsewhere}, b"")
    with pytest.raises(SetupError, match="does not follow"):
        teacher.pull()
    with pytest.raises(SetupError, match="where the token is not sent"):
        teacher.site.download(f"{elsewhere}/webservice/pluginfile.php/1/a.zip")
    assert moodle.calls == [MODULE_CALL]


def test_plain_http_goes_through_no_proxy(moodle, teacher, monkeypatch):
    for name, value in (("http_proxy", moodle.site), ("no_proxy", ""), ("NO_PROXY", "")):
        monkeypatch.setenv(name, value)
    with closing(Site(moodle.site, TOKEN)) as site:
        Activity(site, teacher.address)
    assert {path for path, _ in moodle.requests} == {"/lms/webservice/rest/server.php"}  # no whole address


def test_the_token_is_first_in_the_body_and_in_no_address_or_log(moodle, teacher, caplog):
    caplog.set_level(logging.DEBUG)
    moodle.submit(9001, {"p1.py": b"ann"})
    teacher.pull()
    teacher.mark(u9001=80)
    teacher.push()
    assert "HTTP Request" in caplog.text and TOKEN not in caplog.text
    assert all(TOKEN not in path and next(iter(form.values())) == TOKEN for path, form in moodle.requests)
