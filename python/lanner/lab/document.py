"""A report's content, and its two renderings. All text is escaped here."""

import base64
import html
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from matplotlib import rc_context
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    """The first `labels` columns are words, and the rest figures."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


@dataclass(frozen=True)
class Plot:
    """Drawn only for the page."""

    description: str
    draw: Callable[[], Figure]


Block = str | Table | Plot
Section = tuple[str, Sequence[Block]]


@dataclass(frozen=True)
class Document:
    """Titled sections of paragraphs, tables and plots."""

    title: str
    sections: Sequence[Section]

    def html(self) -> str:
        """One page that needs no other file, and runs no script."""
        links, body = [], []
        for number, (heading, blocks) in enumerate(self.sections, 1):
            links.append(f'<a href="#s{number}">{html.escape(heading)}</a>')
            body += [f'<h2 id="s{number}">{html.escape(heading)}</h2>', *map(_html, blocks)]
        page = files("lanner.lab").joinpath("page.html").read_text("utf-8")
        parts = {"title": html.escape(self.title), "links": "\n".join(links)}
        return page.format(**parts, body="\n".join(body))

    def markdown(self) -> str:
        """The paragraphs and tables, without the plots."""
        parts = [f"# {_plain(self.title)}"]
        for heading, blocks in self.sections:
            parts.append(f"## {_plain(heading)}")
            parts += [_markdown(block) for block in blocks if not isinstance(block, Plot)]
        return "\n\n".join(parts) + "\n"


def _html(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{html.escape(block)}</p>"
    if isinstance(block, Plot):
        # As an image, nothing in a plot can act on the page.
        source = "data:image/svg+xml;base64," + base64.b64encode(_svg(block.draw())).decode()
        return f'<figure><img alt="{html.escape(block.description)}" src="{source}"></figure>'

    def row(tag: str, cells: Sequence[str]) -> str:
        kinds = [""] * block.labels + [' class="figure"'] * len(cells)
        pairs = zip(kinds, map(html.escape, cells), strict=False)
        return "<tr>" + "".join(f"<{tag}{kind}>{cell}</{tag}>" for kind, cell in pairs) + "</tr>\n"

    head = (
        f"<caption>{html.escape(block.caption)}</caption><thead>{row('th', block.header)}</thead>"
    )
    body = "".join(row("td", cells) for cells in block.rows)
    return f'<div class="table"><table>{head}<tbody>{body}</tbody></table></div>'


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    # With a fixed salt and no date, the same results give the same page.
    with rc_context({"svg.hashsalt": "lanner"}):
        figure.savefig(buffer, format="svg", dpi=130, metadata={"Date": None})
    return buffer.getvalue()


def _plain(text: str) -> str:
    """Escapes markup, and the marks that turn an address into a link."""
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", text, flags=re.IGNORECASE)


def _markdown(block: str | Table) -> str:
    if isinstance(block, str):
        return _plain(block)
    rule = ["---"] * block.labels + ["---:"] * (len(block.header) - block.labels)
    header, *rows = ([_plain(cell) for cell in row] for row in [block.header, *block.rows])
    lines = ["| " + " | ".join(cells) + " |" for cells in [header, rule, *rows]]
    return "\n".join([f"**{_plain(block.caption)}**", "", *lines])
