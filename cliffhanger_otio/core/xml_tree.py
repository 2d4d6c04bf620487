"""XML parsed within limits."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from .errors import UnreadableError

_MAX_ELEMENTS = 1_000_000
_CHUNK = 65536


class _LimitedBuilder(TreeBuilder):
    def __init__(self, max_depth: int) -> None:
        super().__init__()
        self._max_depth, self._depth, self._elements = max_depth, 0, 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        self._elements += 1
        if self._depth > self._max_depth or self._elements > _MAX_ELEMENTS:
            raise UnreadableError(
                f"its XML nests more than {self._max_depth} deep or has over {_MAX_ELEMENTS:,} "
                "elements. Export it again, alone and flattened."
            )
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def parse_xml(text: str, *, max_depth: int) -> Element:
    if "<!ENTITY" in text:
        raise UnreadableError("declares XML entities, which are not read. Export it again.")
    parser, text = XMLParser(target=_LimitedBuilder(max_depth)), text.lstrip()
    try:
        for start in range(0, len(text), _CHUNK):
            parser.feed(text[start : start + _CHUNK])
        return parser.close()
    except ParseError as error:
        raise UnreadableError(f"its XML is damaged ({error}). Export it again.") from error
