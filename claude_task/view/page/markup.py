"""Builds the page as a tree, so that no text can become markup."""

from itertools import zip_longest
from xml.etree.ElementTree import Element

from claude_task.view.text import plain


def tag(name: str, *children: Element, text: str = "", css: str = "", **attributes: str | float) -> Element:
    """`css` is the class. An underscore in an attribute's name stands for a hyphen."""
    element = Element(name)
    element.text = plain(text)
    element.extend(children)
    if css:
        element.set("class", css)
    for attribute, value in attributes.items():
        element.set(attribute.replace("_", "-"), plain(str(value)))
    return element


def percent(share: float) -> str:
    """Charts are laid out in percent, so that they fit any width while their text keeps its size."""
    return f"{share:.2%}"


def chart(label: str, css: str, *marks: Element) -> Element:
    return tag("div", tag("svg", *marks, role="img", aria_label=label), css=f"chart {css}")


def tooltip(text: str) -> Element:
    return tag("title", text=text)


def gridline(share: float, label: str) -> Element:
    """At `share` of the height from the bottom."""
    height = percent(1 - share)
    line = tag("line", css="grid", x1=0, x2="100%", y1=height, y2=height)
    return tag("g", line, tag("text", text=label, css="end", x=-6, y=height, dy=4))


def tick(share: float, label: str) -> Element:
    """Below the chart, at `share` of its width."""
    return tag("text", text=label, css="middle", x=percent(share), y="100%", dy=16)


def legend(labels_by_css: dict[str, str]) -> Element:
    keys = tag("ul", css="legend")
    for css, label in labels_by_css.items():
        keys.append(tag("li", tag("i", css=css), tag("span", text=label)))
    return keys


def note(text: str) -> Element:
    return tag("p", text=text, css="note")


def with_commands(name: str, text: str, css: str = "") -> Element:
    """What the text has between backticks is set as code."""
    first, *rest = text.split("`")
    element = tag(name, text=first, css=css)
    for command, following in zip_longest(rest[::2], rest[1::2], fillvalue=""):
        element.append(tag("code", text=command))
        element[-1].tail = plain(following)
    return element


def heading(title: str, dates: str, level: str = "h2") -> Element:
    return tag("div", tag(level, text=title), note(dates), css="heading")


def together(*parts: Element) -> Element:
    """They are printed on one sheet."""
    return tag("div", *parts, css="together")


def fold(summary: list[str], *content: Element, css: str, is_open: bool = False) -> Element:
    """Opens by tap or keyboard. The cells of `summary` line up with those of a table."""
    cells = [tag("span", text=cell) for cell in summary]
    for cell in cells:
        cell.tail = " "  # or a screen reader runs them together
    details = tag("details", tag("summary", *cells), *content, css=css)
    if is_open:
        details.set("open", "")
    return details
