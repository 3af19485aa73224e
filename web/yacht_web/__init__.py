"""The web app and its JSON API: a second front end over the public library."""

from yacht_web.server import Server

__all__ = ["Server"]
