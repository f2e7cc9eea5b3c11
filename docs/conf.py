"""Sphinx's settings. The order of the pages is in index.md."""

import sys
from pathlib import Path

import nntoolbox

sys.path.insert(0, str(Path(__file__).parent))

project = "nntoolbox"
copyright = "The nntoolbox developers"
release = nntoolbox.__version__

extensions = ["myst_parser", "generate"]
myst_heading_anchors = 3  # the same anchors as on GitHub
highlight_language = "text"
smartquotes = False

html_theme = "furo"
html_title = f"nntoolbox {release}"
html_copy_source = False
