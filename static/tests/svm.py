"""Writes svm.json, scikit-learn's answers for svm.test.ts. Run `npm run format` afterwards."""

import json
from pathlib import Path

import numpy as np
from sklearn.svm import SVC

CASES = {
    # Points on the left, points on the right, dimensions, the gap between the sides, and the scale.
    "one point a side": (1, 1, 3, 2, 1),
    "sides far apart": (8, 8, 4, 4, 1),
    "sides that overlap": (13, 14, 3, 0.7, 1),
    "uneven sides": (2, 15, 4, 1.5, 1),
    "more dimensions than points": (3, 4, 16, 0.5, 3),
    "points so close that every weight is at its limit": (5, 5, 3, 1, 0.1),
}

random, answers = np.random.RandomState(0), []
for name, (left, right, size, gap, scale) in CASES.items():
    sides = random.permutation([-1] * left + [1] * right)
    points = (scale * (random.randn(len(sides), size) + 1 + gap * sides[:, None] / 2)).round(2)
    svm = SVC(kernel="linear", C=1, tol=1e-9).fit(points, sides)
    plane = {"normal": svm.coef_[0].round(6).tolist(), "intercept": svm.intercept_[0].round(6)}
    answers.append({"name": name, "points": points.tolist(), "sides": sides.tolist(), **plane})
Path(__file__).with_suffix(".json").write_text(json.dumps(answers))
