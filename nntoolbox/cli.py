"""The command line: ``nntoolbox port`` and ``nntoolbox run``."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.library.storage import save_workspace
from nntoolbox.porter import Port, port


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="nntoolbox", description="Run MATLAB scripts in Python.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    script = argparse.ArgumentParser(add_help=False)
    script.add_argument("script", help="the .m file")
    script.add_argument("--encoding", help="that of the .m files, such as gbk (default: detected)")
    script.add_argument("--release", help="the MATLAB release to behave as, such as R14 or R2016a")

    writing = commands.add_parser("port", parents=[script], help="write a script as Python")
    writing.add_argument("-o", "--output", metavar="DIR", help="default: the script's folder")
    writing.add_argument("--force", action="store_true", help="replace files that exist")
    writing.set_defaults(act=_write)

    running = commands.add_parser("run", parents=[script], help="port a script and run it")
    running.add_argument("--figures", metavar="DIR", help="save the figures there, as PNG files")
    running.add_argument("--save", metavar="FILE.mat", type=Path, help="save the final variables")
    running.set_defaults(act=_run)
    return parser


def _write(ported: Port, options: argparse.Namespace) -> None:
    for path in ported.write(options.output, options.force):
        print(f"Wrote {path}")


def _run(ported: Port, options: argparse.Namespace) -> None:
    workspace = ported.run(options.figures)
    if options.save:
        save_workspace(options.save, workspace)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = _parser().parse_args(arguments)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # the locale's may lack Chinese
    try:
        ported = port(options.script, options.encoding, options.release)
        for line in ported.unsupported:
            print(f"Unsupported: {line}", file=sys.stderr)
        options.act(ported, options)
    except (ToolboxError, OSError) as error:
        sys.stdout.flush()
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
