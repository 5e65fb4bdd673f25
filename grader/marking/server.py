"""Who may talk to the app: this machine, with the secret, from the app's own pages."""

import logging
import secrets
from collections.abc import Callable

from flask import Flask, Response, jsonify, request, send_from_directory
from flask.typing import ResponseReturnValue
from waitress.server import TcpWSGIServer
from werkzeug.exceptions import Forbidden
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from grader.errors import GraderError, InputError
from grader.gradebook.journal import Clash
from grader.marking import actions, handed_in, pages, web
from grader.marking.open_folder import OpenFolder
from grader.previews import Previews
from grader.reports import html

HOST = "127.0.0.1"
PREVIEWS = ".previews"
MAX_REQUEST = 4_000_000  # bytes, which holds a decision for a group of 40,000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the secret
    "X-Content-Type-Options": "nosniff",
}
_WRONG_LINK = "Open the whole link that `grader mark` printed. It is new each time that starts."


def serve(folder: OpenFolder, port: int, announce: Callable[[str], None]) -> None:
    """Until Ctrl+C. `announce` gets the link, once it works."""
    with folder.current() as assessor:
        questions = [question.id for question in assessor.questions]
        assessor.assessment()  # so that the first page need not wait for every grade
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # In the path and not in a cookie, which a browser would give to every port of this machine.
    secret = secrets.token_urlsafe(24)
    with Previews(folder.path / PREVIEWS, questions) as previews:
        app = _app(web.AppState(folder, previews))
        try:
            server = TcpWSGIServer(
                DispatcherMiddleware(Forbidden(_WRONG_LINK), {f"/{secret}": app}),
                host=HOST,
                port=port,
                threads=16,
                max_request_header_size=32_000,
                max_request_body_size=MAX_REQUEST,
            )
        except OSError as error:
            raise InputError(f"port {port} cannot be used: {error.strerror}.") from None
        announce(f"http://{HOST}:{server.getsockname()[1]}/{secret}/")
        server.run()


def _app(state: web.AppState) -> Flask:
    app = Flask(__package__)
    # Any port, since an SSH tunnel may begin at another.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_FORM_MEMORY_SIZE=MAX_REQUEST)
    app.extensions["marking"] = state
    for module in (pages, actions, handed_in):
        app.register_blueprint(module.routes)
    app.add_url_rule("/report/<any('style.css', 'table.js'):name>", "report", _of_the_report)
    app.before_request(_admit)
    app.after_request(_with_headers)
    app.register_error_handler(InputError, _refusal)
    app.register_error_handler(GraderError, _refusal)
    return app


def _of_the_report(name: str) -> Response:
    return send_from_directory(html.TEMPLATES, name)


def _admit() -> str | None:
    own = f"http://{request.host}"
    # A browser names the origin of everything that it sends but a plain GET.
    if request.headers.get("Origin", own if request.method == "GET" else "") != own:
        raise Forbidden("Only the app's own pages may ask this.")
    if web.marker() or request.blueprint is None or request.endpoint == "actions.marker":
        return None
    if request.method == "GET":
        return web.render("marker.html")
    raise InputError("The browser has forgotten who you are. Load the page again.")


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.blueprint:
        response.headers["Cache-Control"] = "no-store"
    return response


def _refusal(error: Exception) -> ResponseReturnValue:
    status = 400 if isinstance(error, InputError) else 500
    if request.method == "GET":
        return web.render("error.html", message=str(error)), status
    if isinstance(error, Clash):  # now that they have been told, the same form may replace it
        return jsonify(error=f"{error} That stands until you change it.", seen=error.step.id), 409
    return jsonify(error=str(error)), status
