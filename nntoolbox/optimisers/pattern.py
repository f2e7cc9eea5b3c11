"""Pattern search, which polls the points of a mesh around the best so far."""

import math
from typing import NoReturn

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array
from nntoolbox.optimisers.charts import plot_option
from nntoolbox.optimisers.search import Search, Stop
from nntoolbox.optimisers.settings import (
    AMOUNT,
    COUNT,
    FRACTION,
    Option,
    Options,
    number,
    only_off,
    per_variable,
    shared_options,
    switch,
    word,
)

# With no constraints but bounds, GSS polls as GPS does.
_POLLS = word(
    "GPSPositiveBasis2N GPSPositiveBasisNp1 GSSPositiveBasis2N GSSPositiveBasisNp1",
    "MADSPositiveBasis2N MADSPositiveBasisNp1 OrthoMADSPositiveBasis2N OrthoMADSPositiveBasisNp1",
)

OPTIONS = Options(
    "patternsearch",
    {
        "Algorithm": Option(word("classic", "nups nups-gps nups-mads"), "classic"),
        "PollMethod": Option(_POLLS, "GPSPositiveBasis2N"),
        "PollOrderAlgorithm": Option(
            word("consecutive random success"), "consecutive", "PollingOrder"
        ),
        "UseCompletePoll": Option(switch, False, "CompletePoll"),
        "InitialMeshSize": Option(AMOUNT, 1),
        "MaxMeshSize": Option(AMOUNT, math.inf),
        "MeshExpansionFactor": Option(number(1), 2, "MeshExpansion"),
        "MeshContractionFactor": Option(FRACTION, 0.5, "MeshContraction"),
        "ScaleMesh": Option(switch, True),
        "MeshTolerance": Option(AMOUNT, 1e-6, "TolMesh"),
        "StepTolerance": Option(AMOUNT, 1e-6, "TolX"),
        "FunctionTolerance": Option(AMOUNT, 1e-6, "TolFun"),
        "MaxIterations": Option(COUNT, per_variable(100), "MaxIter"),
        "MaxFunctionEvaluations": Option(COUNT, per_variable(2000), "MaxFunEvals"),
        "MaxTime": Option(AMOUNT, math.inf, "TimeLimit"),
        "UseVectorized": Option(switch, False, "Vectorized"),
        "PlotFcn": plot_option("psplot"),
        "PlotInterval": Option(number(1, 10**8, whole=True), 1),
        **shared_options(),
        "AccelerateMesh": Option(only_off, False, "MeshAccelerator"),
        "Cache": Option(only_off, "off"),
        # As in MATLAB, these act only on a SearchFcn and on constraints, which are refused.
        "UseCompleteSearch": Option(switch, False, "CompleteSearch"),
        "ConstraintTolerance": Option(AMOUNT, 1e-6, "TolCon"),
    },
    refused="""SearchFcn SearchMethod CacheSize CacheTol MeshRotate InitialPenalty PenaltyFactor
        TolBind""",
)


def _directions(search: Search) -> Array:
    """Return the steps of a mesh of size 1, as rows."""
    axes, width = np.eye(search.size), search.box.width
    is_minimal = search.settings.PollMethod.endswith("Np1")
    steps = np.vstack([axes, -np.ones(search.size) if is_minimal else -axes])
    if is_minimal and search.box.has_bounds:  # its one step back cannot go along a bound
        steps = np.vstack([steps, -axes])
    is_scaled = search.settings.ScaleMesh & np.isfinite(width) & (width > 0)
    return steps * 2 ** np.log2(np.where(is_scaled, width / 2, 1)).round()


def _best_polled(search: Search, points: Array) -> tuple[int, float] | None:
    """Return the row and the value of a point that beats the best so far, if there is one."""
    inside = np.flatnonzero((points == search.box.clipped(points)).all(axis=1)).tolist()
    if search.settings.UseCompletePoll:
        values = search.values(points[inside])
        is_better = values.min(initial=math.inf) < search.fval
        return (inside[values.argmin()], values.min()) if is_better else None
    polled = ((row, search.value(points[row])) for row in inside)
    return next(((row, value) for row, value in polled if value < search.fval), None)


def poll(search: Search) -> NoReturn:
    """The mesh grows after a poll that finds a better point, and shrinks after any other."""
    settings, directions = search.settings, _directions(search)
    x, fval, mesh = search.x, search.value(search.x), settings.InitialMeshSize
    step = gain = math.inf
    search.state = lambda: {"meshsize": mesh}
    while True:
        search.details["meshsize"] = mesh
        search.report(x, fval, **{"Mesh size": mesh})
        if mesh < settings.MeshTolerance:
            raise Stop(1, "the mesh is finer than MeshTolerance")
        if search.stall and mesh < settings.StepTolerance:
            if step < settings.StepTolerance:
                raise Stop(2, "the last step and the mesh are within StepTolerance")
            if gain < settings.FunctionTolerance:
                raise Stop(3, "the last gain is within FunctionTolerance, on a fine mesh")
        if settings.PollOrderAlgorithm == "random":
            directions = directions[streams.current().uniform(len(directions)).argsort()]
        points = x + mesh * directions
        if found := _best_polled(search, points):
            row, value = found
            step, gain = float(np.linalg.norm(points[row] - x)), fval - value
            x, fval = points[row], value
            mesh = min(mesh * settings.MeshExpansionFactor, settings.MaxMeshSize)
            if settings.PollOrderAlgorithm == "success":
                directions = np.roll(directions, -row, axis=0)
        else:
            mesh *= settings.MeshContractionFactor
