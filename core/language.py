"""Translation of messages, without depending on Qt."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(text: str, /, **values: object) -> str:
    """`text` in the user's language, with its {placeholders} filled in."""
    return _translate(text).format(**values)
