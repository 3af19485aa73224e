"""The app as static files, with its Python running in the browser. See docs/architecture.md."""
