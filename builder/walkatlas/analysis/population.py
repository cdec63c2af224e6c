"""What the population's scores say of the attributes."""

import numpy as np

from walkatlas.analysis.fits import spread, standardised


class Population:
    def __init__(self, scores: np.ndarray) -> None:
        """From scores [M, K]."""
        self.count, self.mean, self.sd = len(scores), scores.mean(0, dtype=np.float64), spread(scores)
        self._standard = standardised(scores)

    def correlations(self, attribute: int | None) -> np.ndarray:
        """Every attribute's with that one [K], or zeros for none. All pairs would be too many for large K."""
        if attribute is None:
            return np.zeros(len(self.sd))
        return self._standard[:, attribute] @ self._standard / self.count
