from .offline.export import export_app as export_app
from .server import Server as Server
