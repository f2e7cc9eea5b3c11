"""``nntoolbox run``."""

import argparse
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from nntoolbox import streams
from nntoolbox.cli.common import add_session_options, count
from nntoolbox.errors import FileError, ToolboxError
from nntoolbox.files.source import as_path, find
from nntoolbox.matlab.runtime.session import ScriptStopped, Session


class Terminated(BaseException):
    """The process was asked to end. Unlike Ctrl-C, this does not merely stop a training run."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", help="the .m file")
    parser.add_argument("-i", "--interactive", action="store_true", help="then stay at the prompt")
    parser.add_argument("--figures", metavar="DIR", help="save the figures there, as PNG files")
    parser.add_argument("--save", metavar="FILE.mat", help="save the final variables")
    parser.add_argument("--report", metavar="FILE.html", help="save code, output and figures")
    parser.add_argument("--profile", action="store_true", help="list the slowest lines at the end")
    parser.add_argument(
        "--skip", metavar="N", type=count, default=0, help="first draw so many random numbers"
    )
    add_session_options(parser)


def run(options: argparse.Namespace) -> int:
    script = find(options.script, [".m"]).resolve()
    saved = options.save and writable_file(options.save, ".mat")
    pictures = options.figures and writable_folder(options.figures)
    report = options.report and writable_file(options.report, ".html")
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise FileError(f"Cannot write '{options.report}': a report's name ends in .html.")
    with Session(script.parent, options.release, options.path, options.encoding) as session:
        with session.active():
            streams.current().skip(options.skip)
        if pictures:
            from nntoolbox.matlab.graphics.figures import Figures

            session.part(Figures).folder = pictures
        with _profiled(session) if options.profile else contextlib.nullcontext():
            status = _status_of_running(session, script, report)
        if options.interactive and status != 128 + signal.SIGTERM:
            from nntoolbox.interactive.prompt import converse

            status = converse(session)
        with contextlib.ExitStack() as keeping:  # each is tried, whatever became of the other
            if pictures or not (report or options.interactive or status in (130, 143)):
                keeping.callback(session.finish_figures)
            if saved:
                keeping.callback(_save_variables, session, saved)
    return status


def _status_of_running(session: Session, script: Path, report: Path | None) -> int:
    try:
        with _terminable():
            if report:
                from nntoolbox.reports.script_page import run_with_report

                run_with_report(session, script, report)
            else:
                session.run(script)
    except ScriptStopped as stop:
        return int(stop.code or 0)
    except ToolboxError as error:
        sys.stdout.flush()
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Terminated:
        return 128 + signal.SIGTERM
    return 0


@contextlib.contextmanager
def _profiled(session: Session) -> Iterator[None]:
    from nntoolbox.matlab.native.profile import Profile

    with Profile() as profile:
        yield
    sys.stdout.flush()
    print(profile.report(session), file=sys.stderr)


@contextlib.contextmanager
def _terminable() -> Iterator[None]:
    """Turn SIGTERM into an exception, so that what there is can still be written."""

    def terminate(*_: object) -> None:
        raise Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _save_variables(session: Session, file: Path) -> None:
    from nntoolbox.matlab.library.storage import save_workspace
    from nntoolbox.matlab.library.workspace import global_names

    with session.running():
        shared = global_names(session.base)
        save_workspace(file, session.variables, global_names=shared, skips_unstorable=True)


def writable_folder(name: str) -> Path:
    """Return a folder to write in after a run, having made sure now that this can be done."""
    folder = Path(name).expanduser().resolve()
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise FileError(
            f"Cannot write in '{name}': '{existing}' is not a folder that can be written."
        )
    return folder


def writable_file(name: str, extension: str) -> Path:
    """As `writable_folder`, for a file in a folder that exists."""
    file = as_path(name, extension).absolute()
    if file.is_dir():
        raise FileError(f"Cannot write '{name}': it is a folder.")
    if not file.parent.is_dir():
        raise FileError(f"Cannot write '{name}': there is no folder '{file.parent}'.")
    writable_folder(str(file.parent))
    return file
