"""From a request to its handler, and from the result or the error to a response."""

import errno
import inspect
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from starlette import routing
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

from yacht_solver import InputError
from yacht_solver.analysis.answers import Refusal
from yacht_solver.errors import PendingError
from yacht_solver.language import said
from yacht_web import api, assets, openapi
from yacht_web.api_types import Progress
from yacht_web.errors import DeletedError, StatusError
from yacht_web.guard import HEADERS, Guard
from yacht_web.languages import ENGLISH, cookie_for, language_for
from yacht_web.pages import (
    adviser,
    game,
    guide,
    history,
    new_game,
    practice,
    review,
    rules,
    upload,
)
from yacht_web.pages.rendering import page
from yacht_web.routes import Fields, Route
from yacht_web.site import Site

_PAGES = (adviser, new_game, game, review, history, practice, guide, rules, upload)
ROUTES = [
    *api.routes,
    *(route for module in _PAGES for route in module.routes),
    Route("GET", "/openapi.json", lambda site: openapi.description(api.routes), False, 0),
]


class App:
    """The ASGI application. With no `guard`, its one user has it to themselves, with no threads."""

    def __init__(self, site: Site, guard: Guard | None) -> None:
        self._site, self._guard = site, guard
        self._router = routing.Router(
            [
                *(routing.Route(r.path, self._endpoint(r), methods=[r.method]) for r in ROUTES),
                routing.Mount(assets.ADDRESS, StaticFiles(directory=assets.FOLDER)),
            ],
            redirect_slashes=False,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                lasts = is_asset and message["status"] == 200
                caching = "private, max-age=31536000, immutable" if lasts else "no-cache"
                MutableHeaders(scope=message).update({**HEADERS, "cache-control": caching})
                if is_for_people and (cookie := cookie_for(request)):
                    MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        is_asset = scope["path"].startswith(assets.ADDRESS)
        scope["app"] = self  # The router then raises its 404s and 405s, for us to word.
        request = Request(scope, receive)
        is_for_people = not _wants_json(request)
        with (language_for(request) if is_for_people else ENGLISH).spoken():
            try:
                answer = (self._guard and self._guard.check(request)) or self._router
                await answer(scope, receive, send_guarded)
            except ClientDisconnect:
                pass
            except (InputError, StatusError, PendingError, HTTPException, OSError) as error:
                await _unanswered(self._site, request, error)(scope, receive, send_guarded)

    def _endpoint(self, route: Route) -> Callable[[Request], Awaitable[Response]]:
        parameters = inspect.signature(route.handler).parameters

        def respond(request: Request, body: bytes) -> Response:
            work = partial(route.handler, self._site, **arguments(request, body))
            result = work() if route.saves else self._site.solves.run(work)
            return result if isinstance(result, Response) else _json(result)

        def arguments(request: Request, body: bytes) -> dict[str, Any]:
            given: dict[str, Any] = {**request.query_params, **request.path_params, "file": body}
            if "fields" in parameters:
                is_form = request.method == "POST" and "file" not in parameters
                given["fields"] = Fields(body if is_form else request.scope["query_string"])
            if "body" in parameters:
                given["body"] = _decoded(request, body, parameters["body"].annotation)
            return {name: given[name] for name in parameters if name in given and name != "site"}

        async def endpoint(request: Request) -> Response:
            body = await _body(request, route.max_body)
            if inspect.iscoroutinefunction(route.handler):
                return _json(await route.handler(self._site, **arguments(request, body)))
            if self._guard is None:
                return respond(request, body)
            return await run_in_threadpool(respond, request, body)

        return endpoint


async def _body(request: Request, limit: int) -> bytes:
    too_big = StatusError(
        413, said("That is over the limit of {limit:,} bytes. Send less.", limit=limit)
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_big
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_big
    return bytes(body)


def _decoded(request: Request, body: bytes, kind: Any) -> Any:
    try:
        document = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"))
        with suppress(KeyError, TypeError):
            request.state.id = document["id"]
        return msgspec.convert(document, kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{error}. Send one JSON object, as /openapi.json describes.") from None


def _json(document: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(document), status, media_type="application/json")


def _wants_json(request: Request) -> bool:
    path: str = request.scope["path"]
    return path.startswith("/api") or path == "/openapi.json"


def _unanswered(site: Site, request: Request, error: Exception) -> Response:
    path, wants_json = request.scope["path"], _wants_json(request)
    if isinstance(error, PendingError):
        if wants_json:
            return _json(Progress(error.progress), 202)
        shown: dict[str, Any] = {"task": error.task, "progress": error.progress}
        return page(site, "waiting", status=202, **shown, **_rules_asked_for(site, request))

    status, message = _status_and_message(error)
    if wants_json:
        asker = getattr(request.state, "id", msgspec.UNSET)
        response = _json(Refusal(id=asker, error=message), status)
    elif status in (401, 403):
        response = page(site, "problem", status=status, message=message, is_stranger=True)
    else:
        deleted = error.game_id if isinstance(error, DeletedError) else None
        shown = {"message": message, "is_stranger": False, "deleted": deleted}
        response = page(site, "problem", status=status, **shown, **_rules_asked_for(site, request))
    if status == 405:
        response.headers["allow"] = ", ".join(_methods_of(path))
    if status == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response


def _rules_asked_for(site: Site, request: Request) -> dict[str, Any]:
    """Find the rules, so that a page which stands in for another keeps them in its links."""
    with suppress(InputError, KeyError):
        return {"rules": site.rules(request.query_params["rules"])}
    return {}


def _methods_of(path: str) -> list[str]:
    """Each method has a route of its own, and the router names only the first that it finds."""
    methods = {r.method for r in ROUTES if routing.compile_path(r.path)[0].match(path)} or {"GET"}
    return sorted(methods | ({"HEAD"} if "GET" in methods else set()))


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, InputError):
        return 400, Refusal.of(error).error
    if isinstance(error, StatusError):
        return error.status, str(error)
    if isinstance(error, HTTPException):
        cause = said("Not Found") if error.status_code == 404 else error.detail
        return error.status_code, said("{cause}. Check the address, and the method.", cause=cause)
    is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return 507, said(
        "That could not be saved ({cause}). {remedy}, and try again.",
        cause=getattr(error, "strerror", None) or error,
        remedy=said("Free some disk space")
        if is_full
        else said("Check that the data folder can be written to"),
    )
