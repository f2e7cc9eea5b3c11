"""``nntoolbox find``."""

import argparse
import os
import shlex
import subprocess

from nntoolbox.cli.common import add_session_options, count
from nntoolbox.files.text import read_text
from nntoolbox.search.script_search import WITHIN, find_script


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", help="the author's .m file")
    parser.add_argument("printed", help="a text file with what it printed, or a part of that")
    parser.add_argument(
        "--within",
        metavar="N",
        type=count,
        default=WITHIN,
        help=f"how many positions of the random stream to try (default: {WITHIN})",
    )
    parser.add_argument(
        "--jobs", metavar="N", type=int, default=-1, help="workers (default: every core)"
    )
    add_session_options(parser)


def run(options: argparse.Namespace) -> int:
    verdict = find_script(
        options.script,
        read_text(options.printed),
        release=options.release,
        within=options.within,
        path=options.path,
        encoding=options.encoding,
        n_jobs=options.jobs,
    )
    print(verdict)
    if verdict.is_found:
        words = ["nntoolbox", "run", "--release", verdict.release, "--skip", str(verdict.skip)]
        words += [word for folder in options.path for word in ("--path", folder)]
        words += ["--encoding", options.encoding] if options.encoding else []
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        print(f"To repeat the run:\n\n    {join([*words, options.script])}")
    return 0 if verdict else 130 if verdict.was_interrupted else 1
