import msgspec
import pytest

from claude_task.quick_typing import NamedTuple


class Span(NamedTuple):
    start: float
    end: float = 10

    @property
    def length(self):
        return self.end - self.start

    @classmethod
    def empty(cls):
        return cls(0, 0)


def test_a_record_is_a_named_tuple_with_its_defaults_and_members():
    assert Span(4) == (4, 10)
    assert Span(4)._replace(end=5).length == 1
    assert Span.empty()._asdict() == {"start": 0, "end": 0}


def test_msgspec_checks_its_fields():
    assert msgspec.convert([1], Span) == Span(1, 10)
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(["one"], Span)
