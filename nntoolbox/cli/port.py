"""``nntoolbox port``."""

import argparse
import sys

from nntoolbox.cli.common import add_session_options
from nntoolbox.porter import port


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", help="the .m file, or a folder of them")
    parser.add_argument("-o", "--output", metavar="DIR", help="default: the script's folder")
    parser.add_argument("--force", action="store_true", help="replace files that exist")
    add_session_options(parser)


def run(options: argparse.Namespace) -> None:
    ported = port(options.script, options.encoding, options.release, options.path)
    for line in ported.unsupported:
        print(f"Unsupported: {line}", file=sys.stderr)
    for path in ported.write(options.output, options.force):
        print(f"Wrote {path}")
