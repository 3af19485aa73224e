from .offline.export import export_app as export_app
from .pages.guide import guide_page as guide_page
from .server import Server as Server
