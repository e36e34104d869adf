"""Fill a Pydantic model from the screen, by asking for each field."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from deftly.contracts.policy import Policy
from deftly.data.errors import BadInput, Unsure
from deftly.data.screen import Screen

M = TypeVar("M", bound=BaseModel)
_AMOUNT = re.compile(r"(-?)[^\d-]*?(-?)(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?[^\d]*")


def read_model(model: type[M], ask: Callable[[str], str], look: Callable[[], Screen], policy: Policy) -> M:
    """A field is found by its description, or else its name. A list of models is read from a table's rows."""
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise BadInput("read takes a question or a Pydantic model class.")
    values: dict[str, object] = {}
    for name, field in model.model_fields.items():
        try:
            if get_origin(field.annotation) is list:
                values[name] = _rows(name, field, look(), policy)
            else:
                values[name] = _converted(ask(_phrase(name, field)), field.annotation)
        except Unsure:
            if field.is_required():
                raise
    try:
        return model.model_validate(values, by_name=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise Unsure(f"The screen gives {first['input']!r} for {place}. {first['msg']}.") from None


def _phrase(name: str, field: FieldInfo) -> str:
    return field.description or f"the {name.replace('_', ' ')}"


def _rows(name: str, field: FieldInfo, screen: Screen, policy: Policy) -> list[object]:
    (kind,) = get_args(field.annotation)
    if not (isinstance(kind, type) and issubclass(kind, BaseModel)):
        return [_converted(cell, kind) for (cell,) in policy.columns([_phrase(name, field)], screen)]
    fields = kind.model_fields
    rows = policy.columns([_phrase(*each) for each in fields.items()], screen)
    return [
        {key: _converted(cell, fields[key].annotation) for key, cell in zip(fields, row, strict=True)} for row in rows
    ]


def _converted(text: str, annotation: object) -> str | None:
    """ "$1,200.50" is a number. "1.200,50" is left for validation to refuse, since it could be misread."""
    kinds = {annotation, *get_args(annotation)}
    if type(None) in kinds and text.strip() in ("", "-", "–", "—"):
        return None
    amount = _AMOUNT.fullmatch(text.replace("−", "-")) if kinds & {int, float, Decimal} else None
    return f"{amount[1] or amount[2]}{amount[3].replace(',', '')}{amount[4] or ''}" if amount else text
