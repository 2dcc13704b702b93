import io

import numpy as np
import pandas as pd


def flags(**options):
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


def assert_same_table(frame, text, separator=", "):
    expected = pd.read_csv(io.StringIO(text), sep="\t")
    assert list(frame.columns) == list(expected.columns)
    for name, column in expected.items():
        if column.dtype.kind in "if" and column.notna().any():
            tolerance = 1e-3 if name == "sharpness" else 0
            np.testing.assert_allclose(frame[name].astype(float), column, rtol=1e-5, atol=tolerance)
        else:
            cells = frame[name].map(lambda cell: separator.join(cell) if isinstance(cell, list) else cell)
            assert cells.astype(object).fillna("").tolist() == column.astype(object).fillna("").tolist()
