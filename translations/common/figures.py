"""Showing a script's figures."""

from pathlib import Path

import matplotlib.pyplot as plt

FOLDER = Path(__file__).resolve().parents[1] / "figures"


def save_and_show(**figures):
    """Save each figure by name in translations/figures, and show them if there is a screen."""
    FOLDER.mkdir(exist_ok=True)
    for name, figure in figures.items():
        figure.savefig(FOLDER / f"{name}.png")
    print(f"\nSaved in {FOLDER}: {', '.join(f'{name}.png' for name in figures)}")
    if figure.canvas.required_interactive_framework:
        plt.show()
