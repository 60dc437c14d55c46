"""The live page: a few handlers on Jupyter Server, which does the listening and the logging in."""

import json
import os
import secrets
from dataclasses import dataclass
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web

from autograder.course import hand_marks
from autograder.course.mark import CHANGED, CONFLICT
from autograder.course.names import own_login
from autograder.hand_marking import page
from autograder.hand_marking.changes import read_changes
from autograder.hand_marking.pile import Data, Pile
from ttt._support.errors import UserError


@dataclass
class _Desk:
    """What the handlers share."""

    pile: Pile
    marker: str

    def data(self) -> Data:
        """All that the page shows, read afresh."""
        self.pile = pile = Pile(self.pile.assignment, self.pile)
        data = pile.data(pile.groups(), anonymous=False)
        return data | {"notes": pile.notes(), "marker": self.marker}


class _Handler(JupyterHandler):
    """GET gives the page, `data` or `answer/ID`. POST takes a `mark` or an item's `points`."""

    def initialize(self, desk: _Desk) -> None:
        self.desk = desk

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.finish({"error": f"The server refused this ({status_code}). Open the page again."})

    @web.authenticated
    def get(self, what: str | None) -> None:
        self.set_header("Cache-Control", "no-store")
        try:
            if not what:
                extra = {"xsrf": self.xsrf_token.decode()}
                self.finish(page.render(self.desk.data() | extra).encode(errors="replace"))
            elif what == "data":
                self.finish(self.desk.data())
            elif slot := self.desk.pile.slots.get(what.removeprefix("answer/")):
                self.finish({"parts": self.desk.pile.parts(slot)})
            else:
                raise UserError("This answer is no longer in the course. Reload the page.")
        except UserError as error:
            self.finish({"error": str(error)})

    @web.authenticated
    def post(self, what: str | None) -> None:
        root, name = self.desk.pile.assignment.root, self.desk.pile.assignment.name
        try:
            match what, json.loads(self.request.body):
                case "mark", sent:
                    saved = hand_marks.save(root, name, read_changes(sent))
                    refused = {outcome for outcome, _ in saved} & {CONFLICT, CHANGED}
                    states = [slot.state for _, slot in saved if slot]
                    self.finish({"refused": min(refused)} if refused else {"states": states})
                case "points", {
                    "question": str(question),
                    "item": str(item),
                    "points": int() | float() as points,
                } if abs(points) < 10**6:
                    count = hand_marks.set_points(root, name, question, item, float(points))
                    self.finish({"rescored": count})
                case _:
                    raise web.HTTPError(400)
        except UserError as error:
            self.finish({"error": str(error)})


def serve(pile: Pile, port: int | None, *, open_browser: bool) -> None:
    """Serve the page on this machine alone, until Ctrl+C."""
    options = ["--ip=127.0.0.1", "--log-level=ERROR", "-y", "--ServerApp.default_url=/mark"]
    options += [f"--ServerApp.root_dir={pile.assignment.root}"]
    options += [f"--ServerApp.open_browser={open_browser}"]
    options += [] if port is None else [f"--port={port}"]
    options += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    app = ServerApp.instance()
    app.initialize(options, find_extensions=False)
    if not app.identity_provider.auth_enabled:  # turned off in the user's own Jupyter settings
        app.identity_provider.token = secrets.token_hex(24)
    route = url_path_join(app.base_url, "mark(?:/(.+))?")
    handlers = [(route, _Handler, {"desk": _Desk(pile, own_login())})]
    app.web_app.add_handlers(".*", handlers)  # type: ignore[no-untyped-call]
    token = app.identity_provider.token
    address = f"{app.connection_url}mark" + (f"?token={token}" if token else "")
    print(f"Marking at {address}\nEach mark is saved as you give it. Ctrl+C stops.", flush=True)
    app.start()
