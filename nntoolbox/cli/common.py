"""Options that several commands take."""

import argparse


def add_session_options(parser: argparse.ArgumentParser) -> None:
    """Add ``release``, ``path`` and ``encoding``, which `Session` and `port` take."""
    parser.add_argument("--release", help="the MATLAB release to behave as, such as R14 or R2016a")
    parser.add_argument(
        "--path", metavar="DIR", action="append", default=[], help="another folder of .m files"
    )
    parser.add_argument("--encoding", help="that of the .m files, such as gbk (default: detected)")
