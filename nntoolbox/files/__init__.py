"""MAT-files, spreadsheets and text files, and the export of networks."""

from typing import TYPE_CHECKING

from nntoolbox.lazy import exports_on_demand

if TYPE_CHECKING:
    from nntoolbox.files.exports import *
else:
    __getattr__, __dir__ = exports_on_demand(__name__)
