"""The code blocks of the README and of docs/."""

import re
import textwrap
from typing import NamedTuple

from support import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]

_BLOCK = re.compile(
    r"^ *```(?P<language>[^\n]*)\n(?P<fenced>.*?)^ *```|(?<=\n\n)(?P<indented>(?:    [^\n]*\n)+)",
    re.MULTILINE | re.DOTALL,
)


class Block(NamedTuple):
    language: str
    code: str


def blocks_in(text):
    """An indented block is taken for a shell session."""
    return [
        Block("sh" if indented else language, textwrap.dedent(indented or fenced))
        for language, fenced, indented in _BLOCK.findall(text)
    ]


def blocks(page):
    return blocks_in((ROOT / page).read_text(encoding="utf-8"))


def examples(page, language):
    return [block.code for block in blocks(page) if block.language == language]
