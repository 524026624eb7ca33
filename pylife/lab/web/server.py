"""Serves the page to this computer alone, at an address that nobody can guess."""

import json
import secrets
import signal
import time
import webbrowser
from contextlib import closing, suppress
from http import HTTPStatus
from pathlib import Path
from threading import Thread

from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync import server

from pylife.errors import INTERRUPTED, LifeError
from pylife.lab.document import Document
from pylife.lab.drawings import each_once, new_stem, recover, tell_recovered
from pylife.lab.web.session import Session

HOST = "127.0.0.1"
LARGEST_MESSAGE = 10 << 20  # bytes, as in Jupyter
FILES = {"": "text/html", "lab.js": "text/javascript", "lab.css": "text/css"}  # and their types
SAFETY = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Site:
    """Any number of pages may show its one session."""

    def __init__(self, session: Session, port: int) -> None:
        self._session, self._token = session, secrets.token_urlsafe(24)
        self._pages: set[server.ServerConnection] = set()
        try:
            self._server = server.serve(
                self._talk,
                HOST,
                port,
                process_request=self._respond,
                max_size=LARGEST_MESSAGE,
                compression=None,
                ping_interval=None,
            )
        except OSError as error:
            raise LifeError(f"cannot listen on port {port}: {error.strerror}") from None
        self._host = f"{HOST}:{self._server.socket.getsockname()[1]}"
        self.address = f"http://{self._host}/{self._token}/"
        Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()

    def _respond(self, connection: server.ServerConnection, request: Request) -> Response | None:
        """None lets a page's socket through."""
        token, _, name = request.path[1:].partition("/")
        hosts, origins = map(request.headers.get_all, ("Host", "Origin"))
        is_own = hosts == [self._host] and origins in ([], [f"http://{self._host}"])
        if not (is_own and secrets.compare_digest(ascii(token), ascii(self._token))):
            return connection.respond(HTTPStatus.FORBIDDEN, "Use the address that pylife printed.")
        if name == "socket" and origins:
            return None
        if name not in FILES:
            return connection.respond(HTTPStatus.NOT_FOUND, "There is no such page.")
        file, kind = Path(__file__).with_name(name or "index.html"), FILES[name]
        headers = Headers(SAFETY | {"Content-Type": f"{kind}; charset=utf-8"}, Connection="close")
        return Response(HTTPStatus.OK, "OK", headers, file.read_bytes())

    def _talk(self, page: server.ServerConnection) -> None:
        self._pages.add(page)
        with suppress(ConnectionClosed, ValueError, RecursionError):  # the last two: it is no JSON
            for text in page:
                reply = self._session.answer(json.loads(text))
                page.send(json.dumps(reply))
                for other in self._pages - {page} if reply.get("acted") else ():
                    with suppress(ConnectionClosed):
                        other.send('{"wake": true}')
        self._pages.discard(page)


def serve(document: Document, port: int, *, opens: bool) -> int:
    """Serves until Ctrl-C or a signal, then keeps the drawings. Returns the exit status."""
    with closing(Session(document)) as session, closing(Site(session, port)) as site:
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            print(f"The lab is at {site.address}\nCtrl-C ends it.", flush=True)
            if opens:  # a browser of the terminal's own would not return
                Thread(target=webbrowser.open, args=[site.address], daemon=True).start()
            while True:
                time.sleep(0.2)  # on Windows, no signal but Ctrl-C ends a sleep
        except KeyboardInterrupt:
            return INTERRUPTED
        finally:
            # Saved ones too, since a browser does not say whether a download was cancelled.
            tell_recovered(recover(each_once(document.drawings), new_stem()))
