"""Fill a Pydantic model or a JSON Schema from the screen. Every value is one that the screen shows."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from deftly.data import quantities
from deftly.data.errors import BadInput, Unsure
from deftly.session.tasks import read_text

DEEPEST = 8
_AMOUNT = re.compile(r"([^\d-]*?)(-?)[^\d-]*?(\d(?:[\d.,' \u00a0\u202f]*\d)?)[^\d]*")
_TRUTHS = dict.fromkeys(("yes", "true", "on", "✓", "✔"), True) | dict.fromkeys(("no", "false", "off", "✗"), False)


@dataclass(frozen=True)
class Source:
    """Where values come from: a question's answer, and a titled list's rows."""

    ask: Callable[[str], str]
    rows: Callable[[str, Sequence[str]], list[list[str]]]
    language: str


@dataclass(frozen=True)
class Field:
    key: str
    phrase: str
    required: bool
    types: frozenset[str]
    options: tuple[Any, ...]
    # An object's fields, or the one that describes a list's items.
    parts: tuple["Field", ...]


def load_schema(file: Path) -> dict[str, Any]:
    try:
        schema = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise BadInput(f"{file}, line {error.lineno}: this is not JSON. {error.msg}.") from None
    shape_of(schema)
    return dict(schema)


def shape_of(wanted: Any) -> Field:
    if isinstance(wanted, type) and issubclass(wanted, BaseModel):
        wanted = wanted.model_json_schema(by_alias=False)
    elif isinstance(wanted, Mapping):
        from jsonschema import Draft202012Validator, SchemaError

        try:
            Draft202012Validator.check_schema(dict(wanted))
        except SchemaError as error:
            raise BadInput(f"The schema is not valid JSON Schema: {error.message}.") from None
    else:
        raise BadInput("Give a question, a Pydantic model class or a JSON Schema object.")
    shape = _field("", wanted, True, wanted, 0)
    if not shape.parts:
        raise BadInput('The schema asks for nothing. Give it "properties", or "items".')
    return shape


def read_structure(wanted: Any, shape: Field, source: Source) -> Any:
    values = _read(shape, source, "")
    if isinstance(wanted, Mapping):
        from jsonschema import Draft202012Validator

        if wrong := next(Draft202012Validator(wanted).iter_errors(values), None):
            raise Unsure(f"What the screen gives for {wrong.json_path} doesn't fit the schema: {wrong.message}.")
        return values
    try:
        return wanted.model_validate(values, by_name=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise Unsure(f"The screen gives {first['input']!r} for {place}. {first['msg']}.") from None


def _field(key: str, schema: Any, required: bool, root: Mapping[str, Any], depth: int) -> Field:
    if depth > DEEPEST:
        raise BadInput(f"The schema is nested more than {DEEPEST} deep.")
    schema = schema if isinstance(schema, Mapping) else {}
    forms = [_resolved(each, root) for each in (schema, *schema.get("anyOf", ()), *schema.get("oneOf", ()))]
    merged = {name: value for form in forms for name, value in form.items()}
    kinds = (form.get("type", ()) for form in forms)
    types = {name for kind in kinds for name in ([kind] if isinstance(kind, str) else kind)} | {merged.get("format")}
    parts = tuple(
        _field(name, part, name in merged.get("required", ()), root, depth + 1)
        for name, part in merged.get("properties", {}).items()
    )
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", key).lower()
    if "array" in types or "items" in merged:
        parts, types = (_field(key, merged.get("items"), True, root, depth + 1),), types | {"array"}
    phrase = schema.get("description") or f"the {words}"
    return Field(key, phrase, required, frozenset(filter(None, types)), tuple(merged.get("enum", ())), parts)


def _resolved(schema: Any, root: Mapping[str, Any]) -> Mapping[str, Any]:
    if not isinstance(schema, Mapping) or "$ref" not in schema:
        return schema if isinstance(schema, Mapping) else {}
    found = re.fullmatch(r"#/(\$defs|definitions)/(.+)", schema["$ref"])
    if not found or found[2] not in root.get(found[1], ()):
        raise BadInput(f"The schema refers to {schema['$ref']}. Only its own $defs can be referred to.")
    return dict(root[found[1]][found[2]])


def _read(field: Field, source: Source, owner: str) -> Any:
    if "array" in field.types:
        return _read_list(field, source)
    if not field.parts:
        return _converted(source.ask(f"{field.phrase} of {owner}" if owner else field.phrase), field, source)
    values = {}
    # Lists come last, because reading one may leave the page.
    for part in sorted(field.parts, key=lambda part: "array" in part.types):
        try:
            values[part.key] = _read(part, source, field.phrase if field.key else "")
        except Unsure:
            if part.required:
                raise
    return {part.key: values[part.key] for part in field.parts if part.key in values}


def _read_list(field: Field, source: Source) -> list[Any]:
    (item,) = field.parts
    if not item.parts:
        return [_converted(cell, item, source) for (cell,) in source.rows(field.phrase, [field.phrase])]
    if any(part.parts for part in item.parts):
        raise BadInput(f"The items of {field.key or 'a list'} may hold only plain values, not lists or objects.")
    rows = source.rows(field.phrase, [part.phrase + "?" * (not part.required) for part in item.parts])
    pairs = (zip(item.parts, row, strict=True) for row in rows)
    return [{part.key: _converted(cell, part, source) for part, cell in row if cell or part.required} for row in pairs]


def _converted(text: str, field: Field, source: Source) -> object:
    """Text that can't be converted is left for validation to refuse."""
    if "null" in field.types and text.strip() in ("", "-", "–", "—"):
        return None
    if field.options:
        return next((option for option in field.options if str(option).casefold() == text.casefold()), text)
    if "boolean" in field.types:
        return _TRUTHS.get(text.lower(), text)
    if "date" in field.types:
        return day.isoformat() if (day := quantities.date_in(text, source.language)) else text
    if field.types & {"number", "integer"} and (amount := _AMOUNT.fullmatch(text.replace("−", "-"))):
        is_negative = amount[2] or (amount[1].startswith("(") and text.endswith(")"))
        number = "-" * bool(is_negative) + quantities.number_in(amount[3], source.language or "en")
        # A Decimal takes a string, which loses no digits.
        return number if "string" in field.types else float(number) if "." in number else int(number)
    return text
