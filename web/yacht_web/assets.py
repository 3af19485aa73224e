"""The scripts and style sheets. Their address changes with them, so a phone fetches them once."""

import hashlib
import mimetypes
from pathlib import Path

FOLDER = Path(__file__).parent / "static"
_FILES = sorted(FOLDER.iterdir())
_DIGEST = hashlib.sha256(b"".join(map(Path.read_bytes, _FILES))).hexdigest()[:10]

ADDRESS = f"/static/{_DIGEST}"
MODULES = [path.name for path in _FILES if path.suffix == ".js" and path.name != "too_old.js"]

# Windows takes these from its registry, where another program may have spoilt them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("image/svg+xml", ".svg")
