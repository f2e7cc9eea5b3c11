"""``nntoolbox prompt``, which is what ``nntoolbox`` alone means."""

import argparse

from nntoolbox.cli.common import add_session_options
from nntoolbox.interactive.prompt import converse
from nntoolbox.matlab.runtime.session import Session


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_options(parser)


def run(options: argparse.Namespace) -> int:
    with Session(None, options.release, options.path, options.encoding) as session:
        return converse(session)
