"""What the two XML formats share."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...core.timecode import Clock
from ...media.source import Source
from ..text import linked_path, one_line


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """A new last child. Attributes that are None are left out."""
    given = {name: one_line(str(value)) for name, value in attributes.items() if value is not None}
    child = ElementTree.SubElement(parent, tag, given)
    if isinstance(text, bool):
        child.text = str(text).upper()
    elif text is not None:
        child.text = one_line(str(text))
    return child


def add_fields(parent: Element, /, **fields: object) -> None:
    """A child for each field, with the value as its text."""
    for tag, value in fields.items():
        add(parent, tag, value)


def decimal(number: float) -> str:
    """Six places at most, and never an exponent."""
    return f"{number:z.6f}".rstrip("0").rstrip(".")


def host_and_path(source: Source) -> tuple[str, str]:
    """The two parts of a file URL, not yet escaped. Only a Windows share has a host."""
    path = linked_path(source).as_posix()
    if path.startswith("//"):
        host, _, rest = path[2:].partition("/")
        return host, f"/{rest}"
    return "", "/" + path.removeprefix("/")


def timecode_format(clock: Clock) -> str:
    return "DF" if clock.drop_frame else "NDF"


def save(root: Element, path: Path) -> None:
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root.tag}>'
    path.write_bytes(f"{head}\n{body}\n".encode())
