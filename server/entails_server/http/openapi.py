"""The OpenAPI 3.1 description, derived from the operations and the result types."""

from importlib.metadata import version
from typing import Any

import msgspec

from entails_server.http.operations import OPERATIONS, Failure, Operation

Schema = dict[str, Any]


def build_openapi_document() -> Schema:
    bodies = [operation.arguments for operation in OPERATIONS if operation.has_json_body]
    results = [result for each in OPERATIONS for result in (each.result, each.detailed_result) if result]
    types = list(dict.fromkeys([Failure, *bodies, *results]))
    references, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, references, strict=True))
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "entails",
            "version": version("entails"),
            "description": "Whether a claim follows from English text. Offsets count Unicode code points.",
        },
        "paths": {
            operation.path: {operation.method.lower(): _describe_operation(operation, schemas)}
            for operation in OPERATIONS
        },
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{}, {"token": []}],
    }


def _describe_operation(operation: Operation, schemas: dict[object, Schema]) -> Schema:
    result = schemas[operation.result]
    if operation.detailed_result:
        result = {"oneOf": [result, schemas[operation.detailed_result]]}
    described: Schema = {
        "operationId": operation.name,
        "summary": operation.summary,
        "responses": {
            "200": {
                "description": "The result.",
                "content": _describe_json_content(result),
            },
            "default": {
                "description": "Why the call failed.",
                "content": _describe_json_content(schemas[Failure]),
            },
        },
    }
    if operation.has_json_body:
        return described | {
            "requestBody": {"required": True, "content": _describe_json_content(schemas[operation.arguments])}
        }
    if operation.upload:
        described["requestBody"] = {"required": True, "content": {"application/octet-stream": {}}}
    query = msgspec.json.schema(operation.arguments)["$defs"][operation.arguments.__name__]
    described["parameters"] = [
        {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
        for name, schema in query["properties"].items()
    ]
    return described


def _describe_json_content(schema: Schema) -> Schema:
    return {"application/json": {"schema": schema}}
