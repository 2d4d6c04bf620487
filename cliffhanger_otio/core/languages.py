"""Languages as people and files name them: nl, nld, dut, nl-BE, Dutch and Nederlands are one."""

from functools import cache

_UNSPECIFIED = frozenset({None, "mis", "mul", "und", "zxx"})
_WRITTEN_FORMS = {"nb": "no", "nn": "no"}
_WIDELY_SUBTITLED = frozenset({"fil", "gsw", "pap", "yue"})


def language_code(name: str | None) -> str | None:
    """The language's shortest ISO 639 code, or None if `name` is not a language."""
    code = exact_language_code(name)
    return code and _WRITTEN_FORMS.get(code, code)


@cache
def exact_language_code(name: str | None) -> str | None:
    """As `language_code`, but it keeps the written forms of Norwegian apart."""
    if not name:
        return None
    import langcodes

    name = name.strip().replace("_", "-")
    try:
        language = langcodes.get(name) if langcodes.tag_is_valid(name) else langcodes.find(name)
    except LookupError:
        return None
    code = language.prefer_macrolanguage().language
    return None if code in _UNSPECIFIED else code


def same_language(first: str | None, second: str | None) -> bool:
    """False where either is unknown. Regions and scripts are ignored."""
    return language_code(first) is not None and language_code(first) == language_code(second)


def is_language_tag(tag: str) -> bool:
    """Whether part of a file name means a language. `old` and `sub` are codes too, but do not."""
    code = language_code(tag)
    return code is not None and (len(code) == 2 or code in _WIDELY_SUBTITLED)
