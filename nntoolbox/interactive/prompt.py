"""The ``>>`` prompt."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from nntoolbox import __version__, releases
from nntoolbox.errors import ToolboxError
from nntoolbox.interactive.completion import completions
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.library.commands import Terminal
from nntoolbox.matlab.runtime.session import ScriptStopped, Session
from nntoolbox.matlab.syntax.spacing import open_blocks

PROMPT = ">> "
HISTORY = "~/.nntoolbox_history"
_INDENT = "    "


def converse(session: Session) -> int:
    """Run commands from the terminal or a pipe until they end, and return the exit status."""
    is_typed = sys.stdin.isatty()
    session.part(Terminal).is_interactive = is_typed
    read = _line_editor(session) if is_typed and sys.stdout.isatty() else _read_plainly
    commands = ""  # first show the figures that a script left
    while True:
        try:
            with _survived():
                session.execute(commands)
            with _survived(), session.running():
                session.part(Figures).refresh()
            commands = read()
        except KeyboardInterrupt:
            commands = ""
        except EOFError:
            return 0
        except ScriptStopped as stop:
            return int(stop.code or 0)


@contextlib.contextmanager
def _survived() -> Iterator[None]:
    try:
        yield
    except ToolboxError as error:
        sys.stdout.flush()
        print(f"Error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\nInterrupted. The variables are as they were at that moment.", file=sys.stderr)
    sys.stdout.flush()


def _read_plainly() -> str:
    """Read one command, line by line so that ``input`` can read the lines after it."""
    commands = input(PROMPT if sys.stdin.isatty() else "")
    with contextlib.suppress(EOFError):  # what is unfinished then gets its syntax error
        while open_blocks(commands):
            commands += "\n" + input()
    return commands


def _line_editor(session: Session) -> Callable[[], str]:
    """Return a reader of commands with history, colours and completion."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import Completer, Completion
    from prompt_toolkit.history import FileHistory, History, InMemoryHistory
    from prompt_toolkit.key_binding import KeyBindings
    from prompt_toolkit.lexers import PygmentsLexer
    from pygments.lexers.matlab import MatlabLexer

    class Names(Completer):
        def get_completions(self, document: Any, complete_event: Any) -> Iterator[Completion]:
            typed, words = completions(session, document.text_before_cursor)
            return (Completion(word, -typed) for word in words)

    keys = KeyBindings()
    keys.add("enter")(lambda event: _on_enter(event.current_buffer))
    history: History = InMemoryHistory()
    with contextlib.suppress(OSError, RuntimeError):  # there may be no home folder to write in
        (file := Path(HISTORY).expanduser()).touch(mode=0o600)
        history = FileHistory(file)
    editor: PromptSession[str] = PromptSession(
        PROMPT,
        multiline=True,
        prompt_continuation=" " * len(PROMPT),
        lexer=PygmentsLexer(MatlabLexer),
        completer=Names(),
        complete_while_typing=False,
        enable_history_search=True,
        history=history,
        key_bindings=keys,
    )

    def keep_windows_alive(waiting: Any) -> None:
        while not waiting.input_is_ready():
            session.part(Figures).process_events(0.02)

    with session.active():
        print(f"nntoolbox {__version__}, following MATLAB {releases.current().name}.")
    print("Type help for help, and exit to leave.\n")
    return lambda: editor.prompt(
        inputhook=keep_windows_alive if session.part(Figures).root.children else None
    )


def _on_enter(buffer: Any) -> None:
    """Take a highlighted completion, or run a finished command, or else start another line."""
    if buffer.complete_state and buffer.complete_state.current_completion:
        buffer.complete_state = None
    elif open_blocks(buffer.text):
        buffer.insert_text("\n" + _INDENT * open_blocks(buffer.document.text_before_cursor))
    else:
        buffer.validate_and_handle()
