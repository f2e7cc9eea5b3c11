"""Figures, laid out as MATLAB's are."""

from nntoolbox.plots.classes import plotconfusion, plotroc
from nntoolbox.plots.diagram import view
from nntoolbox.plots.fits import ploterrhist, plotfit, plotregression, postreg
from nntoolbox.plots.hinton import hintonw, hintonwb, plotwb
from nntoolbox.plots.maps import (
    plotsom,
    plotsomhits,
    plotsomnc,
    plotsomnd,
    plotsomplanes,
    plotsompos,
    plotsomtop,
)
from nntoolbox.plots.progress import plotperf, plotperform, plottrainstate
from nntoolbox.plots.series import ploterrcorr, plotinerrcorr, plotresponse
from nntoolbox.plots.surface import plotep, plotes
from nntoolbox.plots.vectors import plotchar, plotpc, plotpv, plotv, plotvec
from nntoolbox.plots.window import nntraintool

__all__ = [
    "nntraintool", "plotperform", "plotperf", "plottrainstate",
    "plotregression", "postreg", "plotfit", "ploterrhist", "plotconfusion", "plotroc",
    "view", "plotwb", "hintonw", "hintonwb",
    "plotpv", "plotpc", "plotv", "plotvec", "plotchar", "plotes", "plotep",
    "plotresponse", "ploterrcorr", "plotinerrcorr",
    "plotsom", "plotsomtop", "plotsomnc", "plotsomnd", "plotsomhits", "plotsompos",
    "plotsomplanes",
]  # fmt: skip
