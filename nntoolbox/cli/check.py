"""``nntoolbox check``."""

import argparse

from nntoolbox.cli.common import add_session_options
from nntoolbox.porter.checking import check


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", help="the .m file")
    parser.add_argument("port", help="the .py file")
    parser.add_argument(
        "--seed", metavar="N", type=int, default=0, help="add N to every seed, in both"
    )
    add_session_options(parser)


def run(options: argparse.Namespace) -> int:
    verdict = check(
        options.script, options.port, options.release, options.path, options.encoding, options.seed
    )
    print(verdict)
    return 0 if verdict else 1
