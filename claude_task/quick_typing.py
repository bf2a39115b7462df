"""What the light path needs of `typing`, whose import and checks would take a seventh of its time.

The type checker sees the real names. At run time only `NamedTuple` has work to do.
"""

from collections import namedtuple

__all__ = ["TYPE_CHECKING", "Any", "Literal", "NamedTuple", "TypeVar"]

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any, Literal, NamedTuple, TypeVar
else:
    Any = object

    def TypeVar(name):
        return object

    class Literal:
        def __class_getitem__(cls, words):
            return str

    class _NamedTupleMaker(type):
        def __new__(cls, name, bases, body):
            fields = type(name, (), body).__annotations__
            defaults = [body[field] for field in fields if field in body]
            record = namedtuple(name, fields, defaults=defaults, module=body["__module__"])
            record.__annotations__ = fields  # msgspec checks stored records against them
            for member, value in body.items():
                if member not in fields and not member.startswith("__"):
                    setattr(record, member, value)
            return record

    NamedTuple = type.__new__(_NamedTupleMaker, "NamedTuple", (), {})
