"""How a network prints."""

from nntoolbox.dialect import element, literal
from nntoolbox.fields import listing, summary
from nntoolbox.model.choices import Choice
from nntoolbox.model.design import BIAS, INPUT, Design, Place
from nntoolbox.model.network_data import NetworkData
from nntoolbox.model.ports import Port

_SHOWN_ALWAYS = ("epochs", "goal", "trainRatio", "valRatio", "testRatio")


def _port(port: Port) -> str:
    size = f"size {port.size}" if port.size else "not configured"
    return ", ".join([size, *(process.fcn for process in port.processes)])


def _source(design: Design, place: Place) -> str:
    weight = design.weights[place]
    text = f"{'input' if place.kind == INPUT else 'layer'} {place.source + 1}"
    text += "" if weight.weightFcn == "dotprod" else f" by {weight.weightFcn}"
    return text if weight.delays == (0,) else f"{text} with delays {literal(list(weight.delays))}"


def _layer(design: Design, i: int) -> str:
    layer, places = design.layers[i], design.places_into(i)
    size = "×".join(map(str, layer.dimensions)) if layer.size else "?"
    sources = " and ".join(_source(design, place) for place in places if place.kind != BIAS)
    bias = "" if Place(i, BIAS) in places else ", no bias"
    return f"{size} {layer.transferFcn}, from {sources or 'nothing'}{bias}"


def _choice(choice: Choice) -> str:
    shown = [name for name in choice.param if name in choice.assigned or name in _SHOWN_ALWAYS]
    values = ", ".join(f"{name}={summary(choice.param[name])}" for name in shown)
    return f"{choice.fcn or '(none)'}" + (f" ({values})" if values else "")


def describe(net: NetworkData) -> str:
    """Lay out the architecture and the functions, under the names of their fields."""
    design, setup = net.design, net.setup
    structure = {element("inputs", j + 1): _port(port) for j, port in enumerate(design.inputs)}
    structure |= {element("layers", i + 1): _layer(design, i) for i in range(len(design.layers))}
    structure |= {element("outputs", i + 1): _port(port) for i, port in design.output_ports.items()}
    shapes = (f"{place} {slot.shape[0]}×{slot.shape[1]}" for place, slot in design.slots.items())
    structure["weights"] = ", ".join(shapes) or "(none)"
    functions = {"trainFcn": setup.train, "performFcn": setup.perform, "divideFcn": setup.divide}
    lines = structure | {name: _choice(choice) for name, choice in functions.items()}
    return f"{setup.name or 'Neural Network'}, as in {net.release}\n{listing(lines)}"
