"""A web page in one file. Whatever it is given stays text, and it loads and runs nothing."""

import base64
import io
import warnings
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from nntoolbox.files.atomic import write_text
from nntoolbox.files.source import FileName
from nntoolbox.study.result_table import ResultTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_DOTS_PER_INCH, _PIXELS_PER_INCH = 150, 90
_FEWEST_FOR_CONTENTS = 3  # headings
_NO_FONT = " Letters that Matplotlib found no font for are drawn as boxes."
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white;
       max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { line-height: 1.2 }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc }
nav a { margin-right: 1rem; display: inline-block }
a, summary { color: #0b57a4; cursor: pointer }
img { max-width: 100%; height: auto }
figure { margin: 1rem 0 }
figcaption, details, .note { font-size: 0.9rem; color: #555 }
.table { overflow-x: auto; margin-top: 1rem }
table { border-collapse: collapse; border-block: 2px solid; font-size: 0.85rem;
        font-variant-numeric: tabular-nums }
thead { border-bottom: 1px solid }
th, td { padding: 0.15rem 0.5rem; text-align: right; overflow-wrap: normal }
td { white-space: nowrap }
.label { text-align: left }
tbody tr:nth-child(even) { background: #f5f5f5 }
pre { font: 0.85rem/1.4 ui-monospace, Consolas, monospace; padding: 0.6rem 0.8rem;
      white-space: pre-wrap; background: #f6f6f6; border: 1px solid #ddd; color: #1c1c1c }
pre.output { white-space: pre; overflow-x: auto; background: none; border: 0;
             border-left: 3px solid #ddd }
pre.error { background: #fdf0f0; border-color: #c00; color: #a00 }
pre .k { color: #00c } pre .s { color: #9020c0 } pre .c { color: #1a7a1a }
"""


def _address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


class Page:
    """Blocks, in the order that they are added."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._headings: list[str] = []
        self._blocks: list[str] = []

    def heading(self, text: str) -> None:
        """Begin a section."""
        self._headings.append(text)
        self._blocks.append(f'<h2 id="s{len(self._headings)}">{escape(text)}</h2>')

    def paragraph(self, text: str) -> None:
        """Add prose."""
        self._blocks.append(f"<p>{escape(text)}</p>")

    def items(self, texts: Iterable[str]) -> None:
        """Add a list, unless it is empty."""
        if items := "".join(f"<li>{escape(text)}</li>" for text in texts):
            self._blocks.append(f"<ul>{items}</ul>")

    def verbatim(self, text: str, kind: str = "code") -> None:
        """Add ``"code"``, ``"output"`` or an ``"error"``, with its spaces and lines as they are."""
        self._blocks.append(f'<pre class="{kind}">{escape(text)}</pre>')

    def matlab(self, source: str) -> None:
        """Add MATLAB code, in colour."""
        from pygments import highlight
        from pygments.formatters import HtmlFormatter
        from pygments.lexers import MatlabLexer

        coloured = highlight(source, MatlabLexer(), HtmlFormatter(nowrap=True))
        self._blocks.append(f'<pre class="code">{coloured}</pre>')

    def folded(self, summary: str, text: str) -> None:
        """Add text that shows when its summary is clicked."""
        body = f"<summary>{escape(summary)}</summary><pre>{escape(text)}</pre>"
        self._blocks.append(f"<details>{body}</details>")

    def table(self, table: ResultTable, name: str) -> None:
        """Add a table with its note, and links that save it under a file `name`."""
        heading, *rows = table.cells()
        classes = [' class="label"'] * len(table.label_headings) + [""] * len(table.headings)

        def row(cells: Iterable[str], tag: str) -> str:
            texts = (f"<{tag}{kind}>{escape(cell)}</{tag}>" for kind, cell in zip(classes, cells))
            return f"<tr>{''.join(texts)}</tr>\n"

        head, body = row(heading, "th"), "".join(row(cells, "td") for cells in rows)
        whole = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
        self._blocks.append(f'<div class="table">{whole}</div>')
        self.exports(table, name, table.note)

    def exports(self, table: ResultTable, name: str, note: str) -> None:
        """Add a note, and links that save a table under a file `name`."""
        files = {"csv": table.to_csv().encode("utf-8-sig"), "tex": table.to_latex().encode()}
        links = " or ".join(
            f'<a download="{escape(name)}.{kind}" href="{_address("text/plain", content)}">'
            f"{escape(name)}.{kind}</a>"
            for kind, content in files.items()
        )
        self._blocks.append(f'<p class="note">{escape(note)} Save the table as {links}.</p>')

    def picture(self, png: bytes, description: str = "", width: int | None = None) -> None:
        """Add a PNG image, with its description below it."""
        size, text = f' width="{width}"' if width else "", escape(description)
        image = f'<img src="{_address("image/png", png)}" alt="{text or "A figure"}"{size}>'
        self._blocks.append(f"<figure>{image}<figcaption>{text}</figcaption></figure>")

    def figure(self, figure: "Figure", description: str) -> None:
        """Add a Matplotlib figure."""
        png = io.BytesIO()
        with warnings.catch_warnings(record=True, action="always") as caught:
            figure.savefig(png, format="png", dpi=_DOTS_PER_INCH)
        for warning in caught:
            if "missing from" not in str(warning.message):
                warnings.warn(warning.message, stacklevel=2)
            elif _NO_FONT not in description:
                description += _NO_FONT
        self.picture(png.getvalue(), description, round(figure.get_figwidth() * _PIXELS_PER_INCH))

    def write(self, filename: FileName) -> None:
        """Write the page, all or nothing."""
        links = [f'<a href="#s{k}">{escape(x)}</a>' for k, x in enumerate(self._headings, start=1)]
        lines = [
            '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(self._title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
            f"<h1>{escape(self._title)}</h1>",
            f"<nav>{' '.join(links)}</nav>" if len(links) >= _FEWEST_FOR_CONTENTS else "",
            *self._blocks,
            "</body>\n</html>\n",
        ]
        write_text(filename, "\n".join(lines))
