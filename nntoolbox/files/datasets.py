"""Sample data as functions. Each reads MATLAB's own file if there is one, as `load` does."""

from collections.abc import Callable
from typing import Any

from nntoolbox.errors import FileError
from nntoolbox.files.workspace import load
from nntoolbox.model.data import first_outputs
from nntoolbox.toolbox.calls import published
from nntoolbox.toolbox.samples.catalogue import NOT_SHIPPED

__all__ = [
    "simplefit_dataset", "abalone_dataset", "iris_dataset", "fisheriris", "wine_dataset",
    "glass_dataset", "cancer_dataset", "simpleclass_dataset", "simplecluster_dataset",
    "simpleseries_dataset", "simplenarx_dataset", "simplenar_dataset",
]  # fmt: skip
__all__ += [f"{subject}_dataset" for subject in NOT_SHIPPED]


def _inputs_and_targets(subject: str, nargout: int) -> Any:
    """A series that has only targets is its own input."""
    name, inputs, targets = f"{subject}_dataset", f"{subject}Inputs", f"{subject}Targets"
    found = load(f"{name}.mat")
    if targets not in found:
        raise FileError(f"{name}.mat is not MATLAB's file of that name: it has no {targets}.")
    return first_outputs(
        [found[inputs if inputs in found else targets], found[targets]], nargout, name
    )


def simplefit_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 94 points, as rows, on a smooth curve with both values from 0 to 10.

    Examples
    --------
    >>> x, t = simplefit_dataset()
    >>> x.shape
    (1, 94)
    """
    return _inputs_and_targets("simplefit", nargout)


def abalone_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 8 measurements of 4177 abalones, and the rings in their shells.

    The data are by W. Nash and others (1994), from the UCI Machine Learning Repository
    (CC BY 4.0). The first row is the sex: 0 female, 1 infant, 2 male.

    Examples
    --------
    >>> x, t = abalone_dataset()
    >>> x.shape
    (8, 4177)
    """
    return _inputs_and_targets("abalone", nargout)


def iris_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 4 measurements of 150 flowers, and their 3 species.

    These are R. A. Fisher's data (1936), in the variant of the UCI Machine Learning Repository
    (CC BY 4.0), which MATLAB uses: flowers 35 and 38 are alike.

    Examples
    --------
    >>> x, t = iris_dataset()
    >>> x.shape
    (4, 150)
    """
    return _inputs_and_targets("iris", nargout)


def wine_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 13 chemical measurements of 178 wines, and their 3 cultivars.

    The data are by M. Forina and others, given to the UCI Machine Learning Repository
    (CC BY 4.0) by S. Aeberhard.

    Examples
    --------
    >>> x, t = wine_dataset()
    >>> x.shape
    (13, 178)
    """
    return _inputs_and_targets("wine", nargout)


def glass_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 9 measurements of 214 pieces of glass. Row 2 of `t` is window glass.

    The data are by B. German (1987), from the UCI Machine Learning Repository (CC BY 4.0).

    Examples
    --------
    >>> x, t = glass_dataset()
    >>> x.shape
    (9, 214)
    """
    return _inputs_and_targets("glass", nargout)


def cancer_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 9 scores of 699 biopsies, from 0.1 to 1. Row 2 of `t` is malignant.

    The data are by W. H. Wolberg (1990), from the UCI Machine Learning Repository (CC BY 4.0).
    16 missing scores are filled with their mean, 0.35. The order is not MATLAB's.

    Examples
    --------
    >>> x, t = cancer_dataset()  # doctest: +SKIP
    """
    return _inputs_and_targets("cancer", nargout)


def simpleclass_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 1000 points in a plane, in 4 classes that lie apart.

    The random points are not MATLAB's.

    Examples
    --------
    >>> x, t = simpleclass_dataset()  # doctest: +SKIP
    """
    return _inputs_and_targets("simpleclass", nargout)


def simplecluster_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 1000 points in a plane, in 4 clusters that overlap a little.

    The random points are not MATLAB's.

    Examples
    --------
    >>> x, t = simplecluster_dataset()  # doctest: +SKIP
    """
    return _inputs_and_targets("simplecluster", nargout)


def simpleseries_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 100 time steps of random inputs, and half of each one's change.

    Examples
    --------
    >>> x, t = simpleseries_dataset()
    >>> x.shape
    (1, 100)
    """
    return _inputs_and_targets("simpleseries", nargout)


def simplenarx_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 100 time steps of random inputs, and a linear filter's response.

    Examples
    --------
    >>> x, t = simplenarx_dataset()
    >>> x.shape
    (1, 100)
    """
    return _inputs_and_targets("simplenarx", nargout)


def simplenar_dataset(*, nargout: int = 1) -> Any:
    """Return 100 time steps of a series in which each value follows from the last two.

    Examples
    --------
    >>> simplenar_dataset().shape
    (1, 100)
    """
    return _inputs_and_targets("simplenar", nargout)


def fisheriris(*, nargout: int = 2) -> Any:
    """Return ``meas, species``: R. A. Fisher's 150 flowers (1936) as rows, and a `Cell` of names.

    Examples
    --------
    >>> meas, species = fisheriris()
    >>> meas.shape, species[0]
    ((150, 4), 'setosa')
    """
    found = load("fisheriris.mat", "meas", "species")
    return first_outputs([found.meas, found.species], nargout, "fisheriris")


def _from_matlabs_file(subject: str, outputs: int = 2) -> Callable[..., Any]:
    def function(*, nargout: int = outputs) -> Any:
        return _inputs_and_targets(subject, nargout)

    name, what = f"{subject}_dataset", "``x, t``" if outputs == 2 else "the series"
    doc = f"Return {what} from MATLAB's {name}.mat, which you supply.\n"
    example = f"\n>>> {'x, t' if outputs == 2 else 't'} = {name}()  # doctest: +SKIP\n"
    return published(function, name, doc, example)


bodyfat_dataset = _from_matlabs_file("bodyfat")
building_dataset = _from_matlabs_file("building")
chemical_dataset = _from_matlabs_file("chemical")
cho_dataset = _from_matlabs_file("cho")
engine_dataset = _from_matlabs_file("engine")
house_dataset = _from_matlabs_file("house")
vinyl_dataset = _from_matlabs_file("vinyl")
crab_dataset = _from_matlabs_file("crab")
ovarian_dataset = _from_matlabs_file("ovarian")
thyroid_dataset = _from_matlabs_file("thyroid")
exchanger_dataset = _from_matlabs_file("exchanger")
maglev_dataset = _from_matlabs_file("maglev")
ph_dataset = _from_matlabs_file("ph")
pollution_dataset = _from_matlabs_file("pollution")
refmodel_dataset = _from_matlabs_file("refmodel")
robotarm_dataset = _from_matlabs_file("robotarm")
valve_dataset = _from_matlabs_file("valve")
chickenpox_dataset = _from_matlabs_file("chickenpox", outputs=1)
ice_dataset = _from_matlabs_file("ice", outputs=1)
laser_dataset = _from_matlabs_file("laser", outputs=1)
oil_dataset = _from_matlabs_file("oil", outputs=1)
river_dataset = _from_matlabs_file("river", outputs=1)
solar_dataset = _from_matlabs_file("solar", outputs=1)
