"""XML parsed within limits."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from .events import MAX_DEPTH

_MAX_ELEMENTS = 1_000_000
_CHUNK = 65536


class _LimitedBuilder(TreeBuilder):
    _depth = _elements = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        self._elements += 1
        if self._depth > MAX_DEPTH or self._elements > _MAX_ELEMENTS:
            raise ValueError(
                f"nests more than {MAX_DEPTH} deep or has over {_MAX_ELEMENTS:,} elements. "
                "Export the promo's sequence alone, flattened."
            )
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def parse_xml(text: str) -> Element:
    if "<!ENTITY" in text:
        raise ValueError("declares XML entities, which no NLE does. Export it again.")
    parser, text = XMLParser(target=_LimitedBuilder()), text.lstrip()
    try:
        for start in range(0, len(text), _CHUNK):
            parser.feed(text[start : start + _CHUNK])
        return parser.close()
    except ParseError as error:
        raise ValueError(f"is not whole XML ({error}). Export it again.") from error
