"""A Canvas on loopback, with a second server for files. It follows Canvas's manual and source."""

import json
import re
import threading
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlencode, urlsplit

TOKEN, TEACHER, PAGE = "1234~MadeUpForTheseTests9XyZ", 1, 3
DUE = "2027-01-15T23:59:00Z"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        self.route, self.query = url.path, parse_qs(url.query)
        self.server.seen.append((self.command, self.path, str(self.headers), self.body))
        if not (answer := self.server.answer(self)):
            return  # The connection drops.
        status, body, headers = (*answer, {})[:3]
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for header in (headers | {"Content-Length": len(data)}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.seen, self.url = answer, [], f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Canvas:
    def __init__(self):
        self.site, self.store = Server(self._site), Server(self._store)
        self.ids, self.files, self.jobs = count(9000), {}, {}
        self.users, self.submissions, self.groups, self.overrides = [], {}, {}, []
        self.assignment = {
            "id": 50,
            "name": "Start",
            "due_at": DUE,
            "points_possible": 100,
            "grading_type": "points",
            "group_category_id": None,
            "grade_group_students_individually": False,
        }
        self.assignments = [self.assignment | {"id": 49, "name": "Essay"}, self.assignment]
        self.percent_off = None  # Its late policy, if it has one.
        self.faults, self.job_error, self.upload_status = [], "", 303
        self.links_to, self.uploads_to = self.site.url, self.store.url

    def close(self):
        for server in (self.site, self.store):
            server.shutdown()
            server.server_close()

    def enrol(self, id, name, section=1, **more):
        self.users.append(
            {"id": id, "name": name, "enrollments": [{"course_section_id": section}]} | more
        )
        blank = "submitted_at attempt entered_score grader_id excused late_policy_status"
        self.submissions[id] = dict.fromkeys(blank.split()) | {
            "user_id": id,
            "submission_history": [],
            "submission_comments": [],
        }

    def team(self, id, name, *members):
        self.assignment["group_category_id"] = 3
        self.groups[id] = name, members

    def hand_in(self, user, time, files):
        attachments = [self._file(name, data) for name, data in files.items()]
        for member in self._partners(user):
            row = self.submissions[member]
            attempt = {"submitted_at": time, "attempt": (row["attempt"] or 0) + 1}
            attempt |= {"attachments": attachments} if files else {}
            row.pop("attachments", None)
            row |= attempt | {"late_policy_status": None}
            row["submission_history"].append(attempt | {"late": time > DUE})
        return attachments

    def fail(self, method, ending, *answers):
        """Each answer takes the place of one request's. A function is given the true one to make."""
        self.faults += [(method, ending, answer) for answer in answers]

    def shown(self, user):
        row = self.submissions[user]
        late = row["late_policy_status"] == "late" or (
            not row["late_policy_status"] and (row["submitted_at"] or "") > DUE
        )
        late, entered = late and not row["excused"], row["entered_score"]
        off = self.percent_off if late and entered is not None else None
        score = entered and entered - (off or 0)
        return row | {"late": late, "points_deducted": off, "score": score}

    def scores(self):
        rows = map(self.shown, self.submissions)
        return {row["user_id"]: "EX" if row["excused"] else row["score"] for row in rows}

    def pages(self, user):
        comments = self.submissions[user]["submission_comments"]
        return [self.files[f["id"]][1].decode() for each in comments for f in each["attachments"]]

    def writes(self):
        return [(method, path) for method, path, *_ in self.site.seen if method != "GET"]

    def downloads(self):
        return sum(method == "GET" for method, *_ in self.store.seen)

    def grade(self, user, score=None, excuse=False):
        for member in [user] if excuse else self._graded_with(user):
            if member == user or not self.submissions[member]["excused"]:
                score = score if score is None else float(score)
                self.submissions[member].update(
                    entered_score=score, excused=excuse, grader_id=TEACHER
                )

    def _partners(self, user):
        return next((members for _, members in self.groups.values() if user in members), [user])

    def _graded_with(self, user):
        alone = self.assignment["grade_group_students_individually"]
        return [user] if alone else self._partners(user)

    def _file(self, name, data):
        self.files[id := next(self.ids)] = name, data
        url = f"{self.site.url}/files/{id}/download?download_frd=1"
        return {"id": id, "display_name": name, "size": len(data), "url": url}

    def _store(self, request):
        if request.command == "GET":
            file = self.files.get(int(request.route[1:]))
            return (200, file[1]) if file else (404, b"")
        head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        key, file = message_from_bytes(head + request.body).get_payload()
        if key.get_payload() != "signed" or "Authorization" in request.headers:
            return 400, b"The signature does not match."
        id = self._file(file.get_filename(), file.get_payload(decode=True))["id"]
        return self.upload_status, b"", {"Location": f"{self.site.url}/api/v1/files/{id}"}

    def _site(self, request):
        if request.route == "/upload":
            return self._store(request)
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            error = {"errors": [{"message": "Invalid access token."}]}
            return 401, error, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
        for fault in self.faults:
            if fault[0] == request.command and request.route.endswith(fault[1]):
                self.faults.remove(fault)
                return fault[2](lambda: self._route(request)) if callable(fault[2]) else fault[2]
        return self._route(request)

    def _route(self, request):
        path = re.sub(r"^(/api/v1)?(/courses/7)?(/assignments/50)?/", "", request.route)
        form, includes = parse_qs(request.body.decode()), request.query.get("include[]", [])
        match request.command, *(int(p) if p.isdigit() else p for p in path.split("/")):
            case "GET", "search_users":
                hidden = {"email", "enrollments"} - {*includes}
                teacher = [] if "enrollment_type[]" in request.query else [{"id": TEACHER}]
                return self._page(request, self.users + teacher, hidden)
            case "GET", "sections":
                return self._page(request, [{"id": 1, "name": "Mon"}, {"id": 2, "name": "Tue"}])
            case "GET", "assignments":
                return self._page(request, self.assignments)
            case "GET", "overrides":
                return self._page(request, self.overrides)
            case "GET", "group_categories", 3, "groups":
                groups = [{"id": id, "name": name} for id, (name, _) in self.groups.items()]
                return self._page(request, groups)
            case "GET", "groups", id, "users":
                return self._page(request, [{"id": user} for user in self.groups[id][1]])
            case "GET", "submissions":
                hidden = {"submission_history", "submission_comments"} - {*includes}
                return self._page(request, list(map(self.shown, self.submissions)), hidden)
            case "GET", "late_policy" if self.percent_off is not None:
                policy = {"late_submission_deduction_enabled": bool(self.percent_off)}
                return 200, {"late_policy": policy}
            case "GET", "files", id, "download":
                return 302, b"", {"Location": f"{self.store.url}/{id}"}
            case "GET", "files", id:
                return 200, {"id": id}
            case "POST", "submissions", "update_grades":
                self.jobs[id := next(self.ids)] = form
                return 200, {"id": id, "workflow_state": "queued"}
            case "GET", "progress", id:
                for key, (score,) in list(self.jobs[id].items())[: 1 if self.job_error else None]:
                    user = re.fullmatch(r"grade_data\[(\d+)\]\[posted_grade\]", key)[1]
                    self.grade(int(user), score)
                state = "failed" if self.job_error else "completed"
                return 200, {"id": id, "workflow_state": state, "message": self.job_error}
            case "POST", "submissions", _, "comments", "files":
                url = f"{self.uploads_to}/upload"
                return 200, {"upload_url": url, "upload_params": {"key": "signed"}}
            case "PUT", "submissions", user:
                return self._update(user, form)
        return 404, {"errors": [{"message": "The specified resource does not exist."}]}

    def _update(self, user, form):
        if "submission[posted_grade]" in form:
            self.grade(user, *form["submission[posted_grade]"])
        if form.get("submission[excuse]") == ["true"]:
            self.grade(user, excuse=True)
        for status in form.get("submission[late_policy_status]", []):
            for member in self._graded_with(user):
                self.submissions[member].update(late_policy_status=status, excused=False)
        for text in form.get("comment[text_comment]", []):
            files = [{"id": int(id)} for id in form["comment[file_ids][]"]]
            to_all = form.get("comment[group_comment]") == ["true"]
            for member in self._partners(user) if to_all else [user]:
                comment = {"id": next(self.ids), "comment": text, "attachments": files}
                self.submissions[member]["submission_comments"].append(comment)
        return 200, self.shown(user)

    def _page(self, request, rows, hidden=()):
        page = int(request.query.get("page", [1])[0])
        query = urlencode(request.query | {"page": page + 1}, doseq=True)
        link = {"Link": f'<{self.links_to}{request.route}?{query}>; rel="next"'}
        shown = [{k: v for k, v in row.items() if k not in hidden} for row in rows]
        return 200, shown[(page - 1) * PAGE : page * PAGE], link if rows[page * PAGE :] else {}
