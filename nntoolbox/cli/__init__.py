"""The command line. Each subcommand is a module with `configure` for its options and `run`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from nntoolbox import __version__
from nntoolbox.errors import ToolboxError

# Only the chosen command's module is imported, so that a short script starts quickly.
COMMANDS = {
    "prompt": "type MATLAB commands at a >> prompt (the default)",
    "run": "run a MATLAB script",
    "find": "find the run of a script that printed a text",
    "fit": "fit a network to a spreadsheet, and write a report",
    "port": "write a script, or a folder of them, as Python",
    "check": "say whether a Python port agrees with its script",
    "install-kernel": "add a Jupyter kernel for MATLAB code",
}


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nntoolbox",
        description="Run MATLAB's neural-network scripts. With no command, open the >> prompt.",
    )
    parser.add_argument("--version", action="version", version=f"nntoolbox {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    first = arguments[0] if arguments else "-"
    if first.lower().endswith(".m"):
        arguments.insert(0, "run")
    elif first.startswith("-") and first not in ("-h", "--help", "--version"):
        arguments.insert(0, "prompt")
    options = _parser(arguments[0]).parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")  # the locale's may lack Chinese
    try:
        return options.run(options) or 0
    except (ToolboxError, OSError) as error:
        sys.stdout.flush()
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
