"""The index of the functions for scripts is current. Run this file to write it again."""

from nntoolbox.matlab.registry import FUNCTIONS, INDEX


def test_the_index_of_functions_is_current():
    assert INDEX.read_text() == FUNCTIONS.index_text(), f"Run: python {__file__}"


if __name__ == "__main__":
    INDEX.write_text(FUNCTIONS.index_text())
