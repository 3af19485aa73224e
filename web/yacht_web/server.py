"""Listening for phones and programs."""

import errno
import socket
import sys

import uvicorn

from yacht_solver import InputError, Reporter, Rules
from yacht_web.addresses import network_addresses
from yacht_web.app import App
from yacht_web.guard import Guard
from yacht_web.routes import MAX_UPLOAD
from yacht_web.site import Site
from yacht_web.solves import Solves
from yacht_web.token import lasting_token

_LOOPBACK = "127.0.0.1"


class Server:
    """It listens from the moment that it is made, and answers once it is `run`."""

    def __init__(
        self,
        rules: Rules | None,
        port: int,
        lan: bool,
        reporter: Reporter,
        *,
        new_token: bool = False,
        address: str | None = None,
    ) -> None:
        self._socket = _listening("0.0.0.0" if lan else _LOOPBACK, port)
        self._site = Site(rules, Solves(reporter))
        self._rules = self._site.rules(None)
        self.port: int = self._socket.getsockname()[1]
        self.token = lasting_token(new_token, reporter) if lan else None
        found = [address] if address else network_addresses() if lan else []
        self.address, *self.other_addresses = found or [_LOOPBACK]
        self._guard = Guard(self.token, self.port, self.address)
        config = uvicorn.Config(
            App(self._site, self._guard),
            interface="asgi3",
            lifespan="off",
            ws="none",
            http="h11",
            h11_max_incomplete_event_size=MAX_UPLOAD,  # House rules travel in addresses.
            log_level="error",
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)
        self._site.is_stopping = lambda: self._uvicorn.should_exit

    @property
    def url(self) -> str:
        query = f"?token={self.token}" if self.token else ""
        return f"http://{self.address}:{self.port}/{query}"

    def own_url(self) -> str:
        """Make a link for this computer.

        Others see a browser's command line, so it has no token.
        """
        query = f"?ticket={self._guard.new_ticket()}" if self.token else ""
        return f"http://{_LOOPBACK}:{self.port}/{query}"

    @property
    def is_on_a_network(self) -> bool:
        return self.address != _LOOPBACK

    def run(self) -> None:
        # Compiling a kernel holds the interpreter, and a request must win it back many times.
        sys.setswitchinterval(0.0002)
        # Asking for the path builds the table.
        self._site.solves.background.start((), lambda: self._site.solver(self._rules).path)
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        cause = "it is in use, perhaps by another yacht serve" if is_taken else error.strerror
        raise InputError(
            f"Can't listen on port {port}: {cause}. Choose another with --port; 0 picks any."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each answer waits 40 ms.
    return listener
