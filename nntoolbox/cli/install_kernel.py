"""``nntoolbox install-kernel``."""

import argparse
import sys

from nntoolbox.releases import named


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--release", help="the MATLAB release that notebooks behave as")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--user", action="store_true", help="install for this user (the default)")
    place.add_argument("--prefix", metavar="DIR", help="install under DIR/share/jupyter")
    place.add_argument(
        "--sys-prefix",
        dest="prefix",
        action="store_const",
        const=sys.prefix,
        help="install for this Python environment only",
    )


def run(options: argparse.Namespace) -> None:
    from nntoolbox.interactive.kernel import NAME, install

    folder = install(options.release and named(options.release).name, options.prefix)
    print(f"Installed the kernel {NAME!r} in {folder}")
