"""The OpenAPI description, read off the API's handlers."""

import inspect
import re
from typing import Any

import msgspec

from yacht_solver import __version__
from yacht_solver.analysis.answers import Refusal
from yacht_web.api_types import Progress
from yacht_web.routes import Route

Json = dict[str, Any]


def description(routes: list[Route]) -> Json:
    annotations = [route.handler.__annotations__ for route in routes]
    kinds = [Progress, Refusal]
    kinds += [each[key] for each in annotations for key in ("body", "return") if key in each]
    found, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    for schema in components.values():  # The library's docstrings end in Python examples.
        schema["description"] = schema.get("description", "").partition(">>>")[0].strip()
    _without_tuples(components)

    schemas, paths = dict(zip(kinds, found, strict=True)), dict[str, Json]()
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "yacht-solver", "version": __version__},
        "paths": paths,
        "security": [{}, {"token": []}],
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, schemas: dict[Any, Json]) -> Json:
    def content(kind: Any) -> Json:
        return {"content": {"application/json": {"schema": schemas[kind]}}}

    annotations, in_path = route.handler.__annotations__, re.findall(r"{(\w+)}", route.path)
    operation: Json = {
        "operationId": route.handler.__name__,
        "summary": inspect.getdoc(route.handler),
        "parameters": [
            {
                "name": name,
                "in": "path" if name in in_path else "query",
                "required": name in in_path,
                "schema": {"type": "string"},
            }
            for name in annotations
            if name not in ("site", "body", "return")
        ],
        "responses": {
            "200": {"description": "The answer.", **content(annotations["return"])},
            "202": {"description": "A long solve is under way.", **content(Progress)},
            "4XX": {"description": "The cause and the remedy.", **content(Refusal)},
        },
    }
    if "body" in annotations:
        operation["requestBody"] = {"required": True, **content(annotations["body"])}
    return operation


def _without_tuples(schema: object) -> None:
    """Client generators can't read `"items": false`. Every tuple here holds items of one type."""
    if isinstance(schema, dict) and schema.get("items") is False:
        schema["items"] = schema.pop("prefixItems")[0]
    for part in (
        schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ()
    ):
        _without_tuples(part)
