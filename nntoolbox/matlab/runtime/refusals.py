"""Why a name means nothing: we leave it out on purpose, we lack it, or it is a slip."""

import difflib
from collections.abc import Iterable

from nntoolbox.matlab.registry import FUNCTIONS

REFUSED = {
    "scripts cannot start programs": """system dos unix winopen perl mex mcc loadlibrary calllib
        actxserver pyrun pyrunfile javaObject javaMethod""",
    "scripts cannot use the network": "urlread urlwrite webread webwrite websave ftp tcpclient",
    "GUIs are not supported": """uiopen uicontrol uimenu uitable uipanel uifigure uiaxes
        uibutton uibuttongroup uiimport uisave uisetcolor uisetfont dialog ginput gtext
        gui_mainfcn guidata guihandles guide gcbo gcbf appdesigner nntool nnstart nftool nprtool
        ntstool nctool cftool nnd""",
    "classes have no events, listeners or metadata here": """addlistener notify events
        enumeration metaclass addprop dynamicprops""",
    "the debugger is not supported": "keyboard dbstack dbcont dbstep dbquit dbup dbdown",
    "image analysis is not supported": """bwlabel bwconncomp bwareaopen bwmorph bwperim bwdist
        bwboundaries imerode imdilate imopen imclose imfill imfilter imgaussfilt imadjust imhist
        imnoise imclearborder histeq adapthisteq fspecial medfilt2 wiener2 regionprops strel
        edge imcrop imrotate graycomatrix graycoprops dct2 idct2 extractHOGFeatures
        extractLBPFeatures psnr ssim rgb2hsv rgb2ycbcr rgb2lab label2rgb montage VideoReader
        VideoWriter""",
    "the layers API is not supported, only shallow networks": """trainNetwork trainnet
        trainingOptions layerGraph dlnetwork dlarray dlfeval dlgradient analyzeNetwork classify
        activations predictAndUpdateState minibatchpredict imageDatastore
        augmentedImageDatastore imageInputLayer sequenceInputLayer featureInputLayer
        fullyConnectedLayer reluLayer leakyReluLayer tanhLayer sigmoidLayer softmaxLayer
        classificationLayer regressionLayer convolution1dLayer convolution2dLayer
        maxPooling2dLayer averagePooling2dLayer dropoutLayer batchNormalizationLayer
        flattenLayer lstmLayer bilstmLayer gruLayer alexnet googlenet resnet18 resnet50 vgg16
        vgg19 squeezenet trainAutoencoder trainSoftmaxLayer encode decode""",
    "Simulink is not supported": """simulink simset simget open_system load_system close_system
        new_system set_param get_param add_block add_line Simulink""",
    "other toolboxes are not supported": """gplotmatrix initializega fitcknn fitcnb fitcsvm
        fitctree fitcecoc fitcdiscr fitcensemble fitcnet fitrnet fitrsvm fitrtree fitrgp
        fitrensemble fitlm fitglm fitnlm fitdist fitgmdist TreeBagger svmtrain svmpredict
        svmclassify mnrfit mnrval nnmf lasso ridge plsregress stepwisefit bayesopt tsne crtbp
        crtrp bs2rv ranking recombin reins syms sym solve dsolve vpa subs simplify
        matlabFunction arima armax arx iddata tf ss zpk lsim step bode c2d feedback pid anfis
        genfis genfis1 genfis2 evalfis newfis readfis mamfis sugfis fcm fit fittype wavedec
        waverec wrcoef dwt idwt cwt wden wpdec emd butter filtfilt fir1 pwelch spectrogram
        periodogram hilbert findpeaks resample downsample audioread audiowrite wavread mfcc
        gamultiobj intlinprog linprog quadprog gpuDevice daq arduino serial""",
}
# Functions of MATLAB that scripts have been seen to call, so that they are not taken for slips.
_LACKING = """eigs svds spdiags sprand convn fft2 ifft2 fftn logm sqrtm schur qz hess gmres pcg
    lsqr lsqnonneg fsolve ode23 ode15s ode113 dde23 bvp4c pdepe integral2 integral3 dblquad
    griddedInterpolant scatteredInterpolant interp3 interpn delaunay convhull inpolygon polyarea
    graph digraph timetable timeseries retime between caldiff calendarDuration table2timetable
    readtimetable setvaropts synchronize innerjoin outerjoin rowfun stack unstack jsonencode
    jsondecode xmlread xmlwrite h5read ncread matfile memmapfile timer onCleanup inputname
    dictionary ttest ttest2 anova1 anova2 kstest ranksum signrank ksdensity normfit linkage
    dendrogram cluster knnsearch nominal ordinal dataset idivide quiver3 streamline isosurface
    slice open edit publish primes factor rat rats legendre ellipke betainc gammainc erfcinv psi
    residue deconv cplxpair unwrap detrend smoothdata movmedian movstd filloutliers rmoutliers
    movmax movmin movsum cumtrapz iqr mad tinv corrcov missing qqplot de2bi bi2de bounds square
    sawtooth strjust relu lagmatrix onehotencode boxchart trimmean geomean heaviside
    discretize polyconf"""
_REASONS = {name: reason for reason, names in REFUSED.items() for name in names.split()}


def refusal(name: str) -> str | None:
    """Return why we do not have one of MATLAB's functions, if it is known to be one."""
    if name in _REASONS:
        return f"{name}: {_REASONS[name]}"
    return (
        f"{name} is a function of MATLAB that nntoolbox does not have"
        if name in _LACKING.split()
        else None
    )


def _is_one_slip(typed: str, meant: str) -> bool:
    """Whether one letter is wrong, missing or spare, or two are exchanged."""
    start = next(
        (k for k, (a, b) in enumerate(zip(typed, meant)) if a != b), min(len(typed), len(meant))
    )
    a, b = typed[start:], meant[start:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b


def nearest_name(name: str, own_names: Iterable[str]) -> str | None:
    """Return the name that this is probably a slip for. The user's own names come first.

    A built-in function must be very near, or one that we lack would pass for another.
    """
    typed, own = name.lower(), {known.lower(): known for known in own_names if known != name}
    if close := difflib.get_close_matches(typed, own, cutoff=0.75):
        return own[close[0]]
    near = [
        f
        for f in FUNCTIONS
        if f.lower() == typed or (len(name) > 3 and _is_one_slip(typed, f.lower()))
    ]
    return min(
        near,
        key=lambda f: (sorted(f.lower()) != sorted(typed), f.lower() != typed, f),
        default=None,
    )


def unrecognized(name: str, own_names: Iterable[str]) -> str:
    """Return the message for a name that is neither a variable nor any function."""
    if nearest := nearest_name(name, own_names):
        return f"Unrecognized function or variable {name!r}. Did you mean {nearest!r}?"
    return (
        f"Unrecognized function or variable {name!r}. No variable or .m file on the path has this "
        "name, and nntoolbox has no such function."
    )
