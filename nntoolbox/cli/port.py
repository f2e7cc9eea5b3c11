"""``nntoolbox port``."""

import argparse
import sys

from nntoolbox.cli.common import add_session_options
from nntoolbox.porter import Port, port


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", help="the .m file, or a folder of them")
    parser.add_argument("-o", "--output", metavar="DIR", help="default: the script's folder")
    parser.add_argument("--force", action="store_true", help="replace files that exist")
    parser.add_argument(
        "--plain", action="store_true", help="run the script, and write it as checked, plain NumPy"
    )
    add_session_options(parser)


def run(options: argparse.Namespace) -> None:
    arguments = options.script, options.encoding, options.release, options.path
    ported: Port
    if options.plain:
        from nntoolbox.porter.plain import port_plain  # which loads the whole toolbox

        print(ported := port_plain(*arguments))
    else:
        ported = port(*arguments)
    for line in ported.unsupported:
        print(f"Unsupported: {line}", file=sys.stderr)
    for path in ported.write(options.output, options.force):
        print(f"Wrote {path}")
