"""A small Moodle on loopback, with one assignment. It answers, and misbehaves, as 4.5.6 was seen to."""

import html
import io
import itertools
import json
from collections import defaultdict
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import quote, unquote

from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_options_header

TOKEN = "0123456789abcdef" * 2
MODULE, ASSIGNMENT, COURSE, CONTEXT, TEACHER, COLLEAGUE = 31, 7, 2, 55, 3, 4
DUE, DAY = 1_700_000_000, 86_400
SEPARATE, VISIBLE = 1, 2
FAR_AHEAD = 9_000_000_000
COMMENT = "plugindata[assignfeedbackcomments_editor][text]"


class Refused(Exception):
    """Its argument is Moodle's error code."""


@dataclass
class Grade:
    id: int
    grade: float = -1
    comment: str = ""
    files: dict = field(default_factory=dict)
    grader: int = -1
    time: int = 0


class StandIn:
    def __init__(self, site):
        self.site, self.address = site, f"{site}/mod/assign/view.php?id={MODULE}"
        self.settings = {"grade": 40, "duedate": DUE, "attemptreopenmethod": "untilpass", "maxattempts": 1}
        self.settings |= dict.fromkeys(("teamsubmission", "blindmarking", "revealidentities"), 0)
        self.settings["markingworkflow"] = 0
        self.feedback_types, self.rubric, self.pass_grade = ["comments", "file"], None, 20
        self.names = {9001: "Ann Placeholder", 9002: "Bo Placeholder", 9003: "Cy Placeholder"}
        self.groups, self.own_due, self.gradebook, self.overridden = {}, {}, {}, set()
        self.attempts, self.flags = defaultdict(list), defaultdict(dict)  # by (user, group); by user
        self.grades, self.drafts, self.served = {}, {}, {}  # by (user, attempt); by number; by path
        self.numbered, self.clock = False, itertools.count(DUE + 30 * DAY)
        self.calls, self.requests = [], []
        self.instead = {}  # by kind of call: a function that gives the reply in its place
        self.hang_up = lambda kind: False  # asked once a call has had its effect
        self.is_down = self.is_hidden = False
        self.comments = {}  # on submissions: by number, the submission's id and the text
        self.tutors_group, self.group_mode = None, 0  # with a group, the token is a non-editing teacher's

    # What people do.

    def submit(self, user, files, time=DUE - DAY, status="submitted"):
        attempt, stamp = self._attempt(user), next(self.clock)
        paths = {f"{CONTEXT}/assignsubmission_file/submission_files/{stamp}/{name}": name for name in files}
        self.served |= {path: files[name] for path, name in paths.items()}
        listed = [self._file(path, name, files[name]) for path, name in paths.items()]
        attempt.update(status=status, timemodified=time, plugins=[_file_plugin(listed), {"type": "comments"}])
        if self.settings["teamsubmission"]:
            for member in self._members(user):
                self.attempts[member, 0] = [self._empty((member, 0), 0) | {"status": "draft"}]

    def reopen(self, user):
        self._attempt(user, self._attempt(user)["attemptnumber"] + 1)["status"] = "reopened"

    def grade_by_hand(self, user, grader=COLLEAGUE, **changes):
        record = self._record(user, self._attempt(user)["attemptnumber"])
        vars(record).update(changes, grader=grader, time=next(self.clock))

    def release(self):
        for (user, _), record in self.grades.items():
            self.flags[user]["workflowstate"], self.gradebook[user] = "released", record.grade
            record.time = next(self.clock)

    # The protocol.

    def answer(self, path, form, files):
        """Returns the HTTP status, the headers and the body."""
        kind = form.get("wsfunction") or ("upload" if path.endswith("upload.php") else "download")
        self.calls.append(kind)
        self.requests.append((path, form))
        try:
            if kind in self.instead:
                reply = self.instead[kind](form)
            elif TOKEN not in (form.get("wstoken"), form.get("token")):
                raise Refused("invalidtoken")
            elif kind == "download":
                reply = self.download(path)
            elif kind == "upload":
                reply = self._upload(form, files)
            elif form.get("moodlewsrestformat") != "json":
                reply = 200, {}, b"<RESPONSE/>"
            else:
                reply = getattr(self, kind)(form)
        except Refused as refusal:
            words = "error" if kind in ("upload", "download") else "message"
            reply = {words: "Refused", "errorcode": refusal.args[0]}
        return reply if isinstance(reply, tuple) else (200, {}, json.dumps(reply).encode())

    def download(self, path):
        feedback = {
            self._feedback_path(g, n): data for g in self.grades.values() for n, data in g.files.items()
        }
        data = (self.served | feedback).get(unquote(path).partition("pluginfile.php/")[2])
        if data is None:
            return 404, {}, b'{"error": "Not found", "errorcode": "filenotfound"}'
        return 200, {"Content-Disposition": "attachment"}, data

    def _upload(self, form, files):
        area = int(form["itemid"]) or next(self.clock)
        named = {form["filepath"][1:] + file.filename: file.read() for file in files.values()}
        self.drafts.setdefault(area, {}).update(named)
        return [{"filename": name, "itemid": area} for name in named]

    def core_webservice_get_site_info(self, form):
        return {"userid": TEACHER}

    def core_course_get_course_module(self, form):
        if int(form["cmid"]) != MODULE:
            raise Refused("invalidrecordunknown")
        module = {"id": MODULE, "course": COURSE, "instance": ASSIGNMENT, "name": "Pac-Man"}
        for_editors = {"advancedgrading": [{"area": "submissions", "method": self.rubric}]}
        return {"cm": module if self.tutors_group else module | for_editors}

    def core_enrol_get_enrolled_users(self, form):
        return [{"id": user, "email": f"{user}@example.com", "idnumber": f"0{user}"} for user in self.names]

    def core_comment_add_comments(self, form):
        self.comments[id := next(self.clock)] = int(form["comments[0][itemid]"]), form["comments[0][content]"]
        return [{"id": id}]

    def core_comment_get_comments(self, form):
        on_it = {id: text for id, (item, text) in self.comments.items() if item == int(form["itemid"])}
        return {"comments": [{"id": id, "content": text} for id, text in on_it.items()]}

    def core_comment_delete_comments(self, form):
        for id in (id for name, id in form.items() if name.startswith("comments[")):
            del self.comments[int(id)]

    def core_group_get_activity_groupmode(self, form):
        return {"groupmode": self.group_mode}

    def core_group_get_activity_allowed_groups(self, form):
        ids = [self.tutors_group] if self.group_mode == SEPARATE else set(self.groups.values())
        return {"groups": [{"id": id} for id in ids], "canaccessallgroups": not self.tutors_group}

    def core_course_get_contents(self, form):
        return [{"modules": [{"id": MODULE, "contextid": CONTEXT}]}]

    def mod_assign_get_assignments(self, form):
        on = {"subtype": "assignfeedback", "name": "enabled", "value": "1"}
        configs = [on | {"plugin": plugin} for plugin in self.feedback_types]
        ours = self.settings | {"id": ASSIGNMENT, "cmid": MODULE, "configs": configs}
        return {"courses": [{"assignments": [{"id": MODULE, "cmid": ASSIGNMENT}, ours]}], "warnings": []}

    def mod_assign_list_participants(self, form):
        rows = [{"id": user, "fullname": name, "recordid": -1} for user, name in self.names.items()]
        if self.tutors_group and self.group_mode == SEPARATE and form["groupid"] == "0":
            return []
        rows = [row for row in rows if form["tablesort"] == "0" or self._is_on_page(row["id"])]
        for row in rows:
            if self.settings["blindmarking"] and self.numbered:
                row["recordid"] = 9050 - row["id"]
            if self.settings["blindmarking"] and not self.settings["revealidentities"]:
                row["fullname"] = f"Participant {9050 - row['id']} ({row['fullname']})"  # as a manager sees
            if self.settings["teamsubmission"] and row["id"] in self.groups:
                row |= {"groupid": self.groups[row["id"]], "groupname": html.escape("A & B")}
        self.numbered = True
        return rows

    def mod_assign_get_participant(self, form):
        if not self._is_on_page(int(form["userid"])):
            raise Refused("userisfilteredout")
        return {"duedate": self.own_due.get(int(form["userid"]), self.settings["duedate"])}

    def mod_assign_get_submissions(self, form):
        latest = [attempts[-1] for attempts in reversed(list(self.attempts.values())) if attempts]
        return _listing(form, "submissions", latest)

    def mod_assign_get_user_flags(self, form):
        blank = {"extensionduedate": 0, "workflowstate": ""}
        return _listing(form, "userflags", [blank | f | {"userid": u} for u, f in self.flags.items() if f])

    def mod_assign_get_grades(self, form):
        """Lists only grades on the latest attempt, of students who have a submission of their own."""
        latest = {(u, each[-1]["attemptnumber"]) for (u, _), each in self.attempts.items() if each}
        rows = [self._row(*key) for key in list(self.grades) if key in latest]
        return _listing(form, "grades", [row for row in rows if row["timemodified"] >= int(form["since"])])

    def mod_assign_get_submission_status(self, form):
        user = int(form["userid"])
        *earlier, last = range(self._attempt(user)["attemptnumber"] + 1)
        record = self.grades.get((user, last))
        page = {
            "graded": bool(record and record.grade >= 0),
            "teamsubmission" if self.settings["teamsubmission"] else "submission": self._attempt(user),
            "extensionduedate": self.flags[user].get("extensionduedate"),
            "gradingstatus": self.flags[user].get("workflowstate") or "notmarked",
        }
        reply = {"lastattempt": page}
        if record and (user in self.gradebook or self._is_released(user)):
            reply["feedback"] = {"grade": self._row(user, last), "plugins": self._feedback(record)}
        for number in reversed(earlier):
            attempt = {"attemptnumber": number, "submission": self._attempt(user, number)}
            if record := self.grades.get((user, number)):
                attempt |= {"grade": self._row(user, number), "feedbackplugins": self._feedback(record)}
            reply.setdefault("previousattempts", []).append(attempt)
        return reply

    def gradereport_user_get_grade_items(self, form):
        user = int(form["userid"])
        item = {"graderaw": self.gradebook.get(user), "gradeisoverridden": user in self.overridden}
        item["gradeishidden"] = self.is_hidden
        return {"usergrades": [{"gradeitems": [{"graderaw": 1}, item | {"cmid": MODULE, "itemnumber": 0}]}]}

    def mod_assign_save_grade(self, form):
        if "," in form["grade"]:
            raise Refused("invalidparameter")
        if COMMENT not in form:
            raise Refused("dmlwriteexception")
        asked, grade = int(form["userid"]), float(form["grade"])
        number = self._attempt(asked, int(form["attemptnumber"]))["attemptnumber"]
        is_latest = number == self._attempt(asked)["attemptnumber"]
        for user in self._members(asked) if form["applytoall"] == "1" else [asked]:
            record = self._record(user, number)
            record.grader, record.time = TEACHER, next(self.clock)
            record.comment = form[COMMENT] if "comments" in self.feedback_types else ""
            if "plugindata[files_filemanager]" in form:
                record.files = dict(self.drafts[int(form["plugindata[files_filemanager]"])])
            is_valid = grade == -1 or 0 <= grade <= self.settings["grade"]
            if self.rubric or user in self.overridden or not is_valid:
                continue
            record.grade, self.flags[user]["workflowstate"] = grade, form["workflowstate"]
            is_hidden = self.settings["blindmarking"] and not self.settings["revealidentities"]
            if is_latest and self._is_released(user) and not is_hidden and grade >= 0:
                self.gradebook[user] = grade
            elif is_latest:
                self.gradebook.pop(user, None)
        has_failed = self.gradebook.get(asked, self.pass_grade) < self.pass_grade
        has_failed |= self.settings["attemptreopenmethod"] == "automatic"
        if is_latest and has_failed and number + 1 < self.settings["maxattempts"]:
            self.reopen(asked)

    def _attempt(self, user, number=-1):
        """Like Moodle, this creates an attempt that does not exist."""
        owner = (0, self.groups.get(user, 0)) if self.settings["teamsubmission"] else (user, 0)
        attempts = self.attempts[owner]
        while len(attempts) <= max(0, number):
            attempts.append(self._empty(owner, len(attempts)))
        return attempts[number]

    def _empty(self, owner, number):
        now = next(self.clock)
        entry = {"id": now, "attemptnumber": number, "status": "new", "timemodified": now}
        return entry | {"userid": owner[0], "groupid": owner[1], "plugins": [{"type": "file"}]}

    def _members(self, user):
        return [other for other in self.names if self.groups.get(other) == self.groups.get(user)]

    def _is_on_page(self, user):
        return not (self.tutors_group and self.group_mode) or self.groups.get(user) == self.tutors_group

    def _is_released(self, user):
        return not self.settings["markingworkflow"] or self.flags[user].get("workflowstate") == "released"

    def _record(self, user, number):
        return self.grades.setdefault((user, number), Grade(next(self.clock)))

    def _row(self, user, number):
        record = self.grades[user, number]
        row = {"id": record.id, "userid": user, "attemptnumber": number, "grader": record.grader}
        return row | {"grade": f"{record.grade:.5f}", "timemodified": record.time}

    def _feedback(self, record):
        files = [self._file(self._feedback_path(record, n), n, data) for n, data in record.files.items()]
        return [{"type": "comments", "editorfields": [{"text": record.comment}]}, _file_plugin(files)]

    def _feedback_path(self, record, name):
        return f"{CONTEXT}/assignfeedback_file/feedback_files/{record.id}/{name}"

    def _file(self, path, name, data):
        folder, slash, name = name.rpartition("/")
        url = f"{self.site}/webservice/pluginfile.php/{quote(path)}"
        return {"filename": name, "filepath": f"/{folder}{slash}", "filesize": len(data), "fileurl": url}


def _file_plugin(files):
    return {"type": "file", "fileareas": [{"files": files}]}


def _listing(form, key, rows):
    if int(form["assignmentids[0]"]) != ASSIGNMENT:
        return {"assignments": [], "warnings": []}
    if not rows:
        return {"assignments": [], "warnings": [{"warningcode": "3", "message": "None found"}]}
    return {"assignments": [{"assignmentid": ASSIGNMENT, key: rows}], "warnings": []}


class Handler(BaseHTTPRequestHandler):
    """Serves the StandIn that is its server's `moodle`."""

    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        moodle, body = self.server.moodle, self.rfile.read(int(self.headers["Content-Length"]))
        kind, options = parse_options_header(self.headers["Content-Type"])
        _, form, files = FormDataParser().parse(io.BytesIO(body), kind, len(body), options)
        if not moodle.is_down:
            status, headers, reply = moodle.answer(self.path, form.to_dict(), files)
        if moodle.is_down or moodle.hang_up(moodle.calls[-1]):
            self.close_connection = True
            return
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(reply)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *arguments):
        pass
