"""A few letters of a language are read rightly among many lines of code or numbers."""

import io
import sys

import pytest

from nntoolbox.console import survive_narrow_encodings
from nntoolbox.files.text import decode

CODE = "x = rand(1, 10);\nnet = newff(minmax(x), [5 1]);\nnet.trainParam.epochs = 100;\n" * 5


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        ("预测结果", "gbk"),
        ("迭代次数", "gbk"),
        ("Обучение сети", "cp1251"),
        ("Función de activación", "cp1252"),
        ("Eğitim hatası ve çıkış", "cp1254"),
        ("Błąd uczenia sieci", "cp1250"),
        *[(label, f"utf-{x}") for label in ("温度", "°C", "a") for x in ("8", "8-sig", "16", "32")],
    ],
)
def test_a_short_label_decides_the_encoding(label, encoding, newline):
    text = f"{CODE}title('{label}')\n{CODE}"
    assert decode(text.replace("\n", newline).encode(encoding), "script.m") == text


def test_printing_survives_a_narrow_encoding(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1251"))
    survive_narrow_encodings()
    print("2×3 да 温", end="", flush=True)
    assert sys.stdout.buffer.getvalue().decode("cp1251") == r"2x3 да \u6e29"
