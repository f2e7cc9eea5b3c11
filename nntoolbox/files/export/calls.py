"""`genFunction` and `exportONNXNetwork`. The renderers are imported on first use."""

from typing import Any

from nntoolbox.errors import FileError, SettingError
from nntoolbox.files.atomic import replacing, write_text
from nntoolbox.files.source import FileName, as_path
from nntoolbox.model.data import is_empty, whole_number
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.param_checks import flag, one_of, text
from nntoolbox.options import read_options

_DEFAULT_NAME = "neural_function"
_DEFAULT_OPSET = 14
_OPTIONS = "MatrixOnly", "ShowLinks"


def _is_yes(value: Any, name: str, default: bool) -> bool:
    if isinstance(value, str):
        return one_of("yes", "no")(value, name) == "yes"
    return default if value is None else flag(value, name)


def genFunction(
    net: Network, pathname: FileName = _DEFAULT_NAME, *pairs: Any, **keywords: Any
) -> None:
    """Write a network as a function that runs without nntoolbox, and gives what `sim` gives.

    The weights and the processing of inputs and outputs are inside. The function is named after
    its file, and is called as the network is: ``f(X)``, or ``f(X, Xi, Ai)`` if there are delays.

    Parameters
    ----------
    net
        Any configured network whose functions are built in.
    pathname
        A name that ends in ``.py`` (the default) for NumPy, or in ``.m`` for MATLAB and Octave.
    MatrixOnly
        With ``"yes"``, the function takes a matrix for each input and state, and no cells. If the
        network has delays, the columns are then the time steps of one series.
    ShowLinks
        With ``"no"``, the line that says what was written is not printed.

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> import runpy
    >>> net = setwb(newff([[0, 1]], [1], ["purelin"]), [10, 2])
    >>> genFunction(net, "line.py", ShowLinks="no")
    >>> runpy.run_path("line.py")["line"]([1, 2, 3])
    array([12., 14., 16.])
    """
    from nntoolbox.files.export import matlab_code, numpy_code
    from nntoolbox.files.export.program import Program

    if len(pairs) % 2 and str(pathname).lower() in map(str.lower, _OPTIONS):
        pathname, pairs = _DEFAULT_NAME, (pathname, *pairs)
    values = read_options("genFunction", pairs, keywords, *_OPTIONS)
    matrix_only, shows = map(_is_yes, values, _OPTIONS, (False, True))
    program = Program(require_network(net, "genFunction"))

    path = as_path(pathname, ".py")
    language = {".py": numpy_code, ".m": matlab_code}.get(path.suffix)
    if language is None:
        raise FileError(f"Cannot write '{path}': the name must end in .py (NumPy) or .m (MATLAB).")
    if not language.can_name(path.stem, program):
        raise FileError(
            f"Cannot write '{path}': the function is named after its file, and {path.stem!r} is "
            "not a free name in that language. Start with a letter, go on with letters, digits "
            f"and _, and avoid the names of built-in functions: my_net{path.suffix}, say."
        )
    write_text(path, language.source(program, path.stem, matrix_only))
    if shows:
        print(f"Function generated: {path}")


def exportONNXNetwork(net: Network, filename: FileName, *pairs: Any, **keywords: Any) -> None:
    """Write a network without delays as an ONNX model, with its processing inside.

    The model's inputs are ``x1``, ``x2``, … and its outputs ``y1``, ``y2``, …. They are float64
    and, as is usual in ONNX, have **samples in rows**. This needs the extra ``onnx``.

    Parameters
    ----------
    net
        A configured network without delays, whose functions are built in.
    filename
        The file, by default with the extension ``.onnx``.
    NetworkName
        The name of the graph: ``"Network"`` by default.
    OpsetVersion
        The version of ONNX's operators, from 13 to 21: 14 by default.
    BatchSize
        A fixed number of samples. By default the model takes any number.

    Examples
    --------
    >>> from nntoolbox import newlind
    >>> exportONNXNetwork(newlind([1, 2], [3, 5]), "line.onnx")
    """
    from nntoolbox.files.export.onnx_model import OPSETS, serialised
    from nntoolbox.files.export.program import Program

    names = "NetworkName", "OpsetVersion", "BatchSize"
    name, opset, batch = read_options("exportONNXNetwork", pairs, keywords, *names)
    name = "Network" if is_empty(name) else text(name, "NetworkName")
    opset = _DEFAULT_OPSET if is_empty(opset) else whole_number(opset, "OpsetVersion")
    batch = None if is_empty(batch) else whole_number(batch, "BatchSize", least=1)
    if opset not in OPSETS:
        raise SettingError(f"OpsetVersion must be from {OPSETS[0]} to {OPSETS[-1]}, not {opset}.")
    program = Program(require_network(net, "exportONNXNetwork"))
    if not program.is_static:
        raise SettingError(
            "exportONNXNetwork takes networks without delays, but this one remembers "
            f"{program.input_delays} time steps of its inputs and {program.layer_delays} of its "
            "layers. genFunction can export it."
        )
    model = serialised(program, name, opset, batch)
    with replacing(as_path(filename, ".onnx")) as file:
        file.write(model)
