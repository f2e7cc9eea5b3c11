"""``python -m nntoolbox``."""

import sys

from nntoolbox.cli import main

if __name__ == "__main__":
    sys.exit(main())
