"""The linear SVM with C = 1, in memory that grows with the number of points and not with its square."""

import numpy as np

MOST_PAIRED = 4000
"""Up to this many points, the inner products of all pairs take 128 MB at most."""
ROUNDINGS = (1.0, 0.1, 0.01, 0.001)
"""The widths over which the hinge's corner is rounded. Each solution starts the next."""


def widest_margin(points: np.ndarray, labels: np.ndarray, balanced: bool) -> tuple[np.ndarray, float]:
    """The normal [D] towards the centred points [N, D] labelled 1, and the intercept.

    With `balanced`, each side weighs as much as the other.
    """
    weights = len(labels) / (2 * np.bincount(labels))[labels] if balanced else np.ones(len(labels))
    # With fewer points than dimensions, the inner products are smaller than the points themselves.
    solve = _from_pairs if len(points) <= max(MOST_PAIRED, points.shape[1]) else _from_points
    return solve(points, labels, weights)


def _from_pairs(points: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """The dual problem, by libsvm."""
    from sklearn.svm import SVC

    svm = SVC(C=1, kernel="precomputed").fit(points @ points.T, labels, sample_weight=weights)
    return svm.dual_coef_[0] @ points[svm.support_], float(svm.intercept_[0])


def _from_points(points: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """The primal problem, by Newton's method on a rounded hinge (Chapelle 2007).

    LinearSVC would penalise the intercept, and converges very slowly where the sides overlap.
    """
    from scipy.optimize import minimize

    plane = np.zeros(points.shape[1] + 1)
    for width in ROUNDINGS:
        loss = _RoundedHinge(points, 2.0 * labels - 1, weights, width)
        options = {"gtol": 1e-6 * np.sqrt(len(points))}
        plane = minimize(loss.value, plane, method="trust-ncg", jac=True, hessp=loss.curvature, options=options).x
    return plane[:-1], float(plane[-1])


class _RoundedHinge:
    """The SVM's objective, for a plane [D + 1]: the normal, then the intercept."""

    def __init__(self, points: np.ndarray, signs: np.ndarray, weights: np.ndarray, width: float) -> None:
        self.points, self.signs, self.weights, self.width = points, signs, weights, width
        self.last_plane = np.empty(0)

    def _shortfalls(self, plane: np.ndarray) -> np.ndarray:
        """How far each point is from clearing the margin [N]."""
        return 1 - self.signs * (self.points @ plane[:-1] + plane[-1])

    def value(self, plane: np.ndarray) -> tuple[float, np.ndarray]:
        """The objective and its gradient [D + 1]."""
        normal, shortfalls = plane[:-1], self._shortfalls(plane)
        slopes = np.clip(shortfalls / self.width, 0, 1)
        pulls = self.weights * slopes * self.signs
        value = normal @ normal / 2 + (self.weights * slopes) @ (shortfalls - slopes * self.width / 2)
        return float(value), np.append(normal - pulls @ self.points, -pulls.sum())

    def curvature(self, plane: np.ndarray, step: np.ndarray) -> np.ndarray:
        """The Hessian times `step` [D + 1]. Only the points on the rounded corner count."""
        if not np.array_equal(plane, self.last_plane):
            shortfalls = self._shortfalls(plane)
            on_corner = (shortfalls > 0) & (shortfalls <= self.width)
            self.last_plane = plane.copy()
            self.corner, self.stiffness = self.points[on_corner], self.weights[on_corner] / self.width
        pulls = self.stiffness * (self.corner @ step[:-1] + step[-1])
        return np.append(step[:-1] + pulls @ self.corner, pulls.sum())
