"""Figures, laid out as MATLAB's are."""

from nntoolbox.plots.progress import plotperf, plotperform, plottrainstate

__all__ = ["plotperform", "plotperf", "plottrainstate"]
