"""Options that several commands take."""

import argparse

_LARGEST_COUNT = 10**8


def add_session_options(parser: argparse.ArgumentParser) -> None:
    """Add ``release``, ``path`` and ``encoding``, which `Session` and `port` take."""
    parser.add_argument("--release", help="the MATLAB release to behave as, such as R14 or R2016a")
    parser.add_argument(
        "--path", metavar="DIR", action="append", default=[], help="another folder of .m files"
    )
    parser.add_argument("--encoding", help="that of the .m files, such as gbk (default: detected)")


def count(text: str) -> int:
    """Read an option's whole number, which may have commas as the reports print it."""
    digits = text.replace(",", "")
    if not digits.isdecimal() or int(digits) > _LARGEST_COUNT:
        raise argparse.ArgumentTypeError(
            f"expected a whole number from 0 to {_LARGEST_COUNT:,}, but got {text!r}"
        )
    return int(digits)
