"""Who may ask, and what a browser may do with the answer."""

import ipaddress
import secrets
import socket
import time
from math import inf
from urllib.parse import urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from yacht_web.errors import StatusError

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}

_COOKIE_SECONDS = 30 * 24 * 3600
_TICKET_SECONDS = 120


class Guard:
    """With a token the server is on the network, and otherwise on loopback only."""

    def __init__(self, token: str | None, port: int, address: str) -> None:
        self._token = token
        self._tickets: dict[str, float] = {}  # When each runs out.
        self._cookie = f"yacht-{port}"  # Browsers share a host's cookies among its ports.
        machine = socket.gethostname().lower()
        self._names = {"localhost", *((machine, f"{machine}.local", address) if token else ())}

    def new_ticket(self) -> str:
        """It stands for the token just once, for a short while, and only on this computer.

        The browser is opened with it, because other users of a computer can see command lines.
        """
        self._tickets[ticket := secrets.token_urlsafe(16)] = time.monotonic() + _TICKET_SECONDS
        return ticket

    def check(self, request: Request) -> Response | None:
        """Refuse a stranger; or answer the printed link, which trades its token for a cookie."""
        self._check_site(request)
        if self._token is None:
            return None
        if request.method == "GET" and (
            self._is_token(request.query_params.get("token", "")) or self._uses_a_ticket(request)
        ):
            return self._welcome(request, self._token)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and self._is_token(bearer.strip())
        if not (is_bearer or self._is_token(request.cookies.get(self._cookie, ""))):
            raise StatusError(
                401,
                "This table needs its token. Scan the code that yacht serve printed, or open its "
                "link. A program sends it as 'Authorization: Bearer TOKEN'.",
            )
        return None

    def _check_site(self, request: Request) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._is_our_host(host):
            raise StatusError(403, "That host name is not this server's. Use the printed link.")
        is_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_a_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if origin not in (None, f"http://{host}") or (is_elsewhere and not is_a_link):
            raise StatusError(403, "Another site can't use this server. Use the printed link.")

    def _is_our_host(self, host: str) -> bool:
        """Another site can point its name at us, but it can't be served from a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if "@" in host or name in self._names:
                return "@" not in host
            return ipaddress.ip_address(name).is_loopback or self._token is not None
        except ValueError:
            return False

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), (self._token or "").encode())

    def _uses_a_ticket(self, request: Request) -> bool:
        if not (request.client and ipaddress.ip_address(request.client.host).is_loopback):
            return False
        return time.monotonic() < self._tickets.pop(request.query_params.get("ticket", ""), -inf)

    def _welcome(self, request: Request, token: str) -> Response:
        rest = urlencode(
            [
                pair
                for pair in request.query_params.multi_items()
                if pair[0] not in ("token", "ticket")
            ]
        )
        path = "/" + request.url.path.lstrip("/\\")
        place = f"{path}?{rest}" if rest else path
        response = RedirectResponse("/play" if place == "/" else place, 303)  # To join the table.
        response.set_cookie(self._cookie, token, _COOKIE_SECONDS, httponly=True, samesite="lax")
        return response
