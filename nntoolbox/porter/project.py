"""The .m files that are ported together, each read once."""

import keyword
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.registry import FUNCTIONS, is_method
from nntoolbox.matlab.runtime.path import SearchPath, with_subfolders
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import Source, source_text
from nntoolbox.matlab.syntax.tree import Name, Node, Text, as_call, walk

# A module of one of these names, beside a script, would be imported in the library's place.
_LIBRARIES = sys.stdlib_module_names | {
    "nntoolbox", "numpy", "scipy", "matplotlib", "tqdm", "joblib", "chardet", "matio", "pandas",
    "openpyxl", "h5py", "cycler", "packaging", "dateutil", "six", "pil",
}  # fmt: skip
_READ_HANDLES = {"func2str", "disp", "display", "char", "functions", "nargin", "nargout"}
_READ_TEXT = {"eval", "evalc", "evalin", "inline", "str2func"}
_MAKE_FUNCTIONS = {
    "genFunction",
    "fopen",
    "copyfile",
    "movefile",
    "writelines",
    "cd",
    "path",
    "addpath",
}


def module_name(source: Source) -> str:
    stem = source.path.stem
    return stem + "_" if stem.lower() in _LIBRARIES or keyword.iskeyword(stem) else stem


class Project:
    """Some files in a folder, and all that they name.

    Attributes
    ----------
    sources
        The files to port, with those that were asked for first.
    calls
        For each of them, the files that it names.
    unreadable
        Why a named file cannot be ported, by its name.
    """

    def __init__(self, folder: Path, path: Iterable[Path], encoding: str | None) -> None:
        self.folder, self.encoding = folder, encoding
        self.search = SearchPath(path, current=folder)
        self.sources: dict[Path, Source] = {}
        self.calls: dict[Source, dict[str, Source]] = {}
        self.unreadable: dict[str, str] = {}
        self.words: set[str] = set()  # every name that the files mention, in code or as text
        self.reads_handles = False  # so that an anonymous function must keep its MATLAB text
        self.found_when_run: set[str] = set()  # which file these mean depends on the moment

    @property
    def reaches_into_callers(self) -> bool:
        return bool(self.words & {"evalin", "assignin"})

    @property
    def classes(self) -> list[tree.ClassDefinition]:
        return [s.defined_class for s in self.sources.values() if s.defined_class]

    def is_method(self, name: str) -> bool:
        """Whether a name has a meaning for one of the user's classes, or for one of ours."""
        return any(f.name == name for c in self.classes for f in c.methods) or is_method(name)

    @property
    def may_gain_functions(self) -> bool:
        """Whether a name that means nothing now may be a function when its line runs."""
        return bool(self.words & _MAKE_FUNCTIONS)

    def add(self, path: Path) -> Source:
        """Read a file, and the files that it names."""
        if path not in self.sources:
            source = self.sources[path] = Source.of(source_text(path, self.encoding), path)
            nodes = list(walk(*source.statements))
            for name, arguments in filter(None, map(as_call, nodes)):
                self._note_call(name, arguments)
            self.calls[source] = dict(self._named_files(source, nodes))
        return self.sources[path]

    def _note_call(self, name: str, arguments: list[Node]) -> None:
        self.reads_handles |= name == "save" or (
            name in _READ_HANDLES and not all(isinstance(x, Text) for x in arguments)
        )
        if name == "genFunction":  # what it left last time is not what it will write
            file = getattr(arguments[1], "value", "") if len(arguments) > 1 else "neural_function"
            self.found_when_run.add(Path(file).stem)
        for argument in arguments if name in ("addpath", "path", "cd") else ():
            words = [n.value.replace("\\", "/") for n in walk(argument) if isinstance(n, Text)]
            folder = self.folder.joinpath(*(word.lstrip("/") for word in words))
            is_tree = (as_call(argument) or ("",))[0] == "genpath"
            folders = with_subfolders(folder) if is_tree else [folder]
            for known in (
                name for added in folders for name in self.search.listing(added.resolve())
            ):
                earlier = self.search.find(known)
                if known in FUNCTIONS or (
                    earlier and earlier.parent not in map(Path.resolve, folders)
                ):
                    self.found_when_run.add(known)
            if name != "cd":
                self.search.add(folders)

    def _named_files(self, source: Source, nodes: list[Node]) -> Iterator[tuple[str, Source]]:
        in_code = {node.id for node in nodes if isinstance(node, Name)}
        in_text = {node.value.removesuffix(".m") for node in nodes if isinstance(node, Text)}
        if in_code & _READ_TEXT:
            in_text = {word for words in in_text for word in re.findall(r"\w+", words)}
        in_text |= {node.kind for node in nodes if isinstance(node, tree.Declaration)}
        in_text |= {source.defined_class.parent} if source.defined_class else set()
        self.words |= in_code | in_text
        defined = {node.name for node in nodes if isinstance(node, tree.Function)}
        if source.defined_class:  # a method hides a file only from objects of its class
            defined = set(source.functions)
        variables = tree.assigned_names(source.statements, nested=True)
        for name in sorted((in_code | in_text) - defined - self.found_when_run):
            any_case = name in in_code - variables and name not in FUNCTIONS
            if not (path := self.search.find(name, source.path, any_case)):
                continue
            try:
                called = self.add(path)
            except ToolboxError as error:
                self.unreadable[name] = str(error).partition("\n")[0].rstrip(".")
            else:
                if called.main or path.stem == name:
                    yield name, called
