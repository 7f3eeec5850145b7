"""A mean with its 95% confidence interval."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

# Student's t for 1, 2, ... degrees of freedom. Beyond these, 1.96 + 2.6 / degrees is right to within 1%.
_T = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36)


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float

    @staticmethod
    def of(values: Sequence[float]) -> "Estimate":
        degrees = len(values) - 1
        t = _T[degrees - 1] if degrees <= len(_T) else 1.96 + 2.6 / degrees
        return Estimate(statistics.fmean(values), t * statistics.stdev(values) / len(values) ** 0.5)

    def __str__(self) -> str:
        return f"{self.mean:.2%} ± {self.margin:.2%}"
