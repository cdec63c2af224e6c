"""Scorers: what turns a frame into numbers. To add a kind, write its file and name it in KINDS."""

from walkatlas.scorers.base import ScorerSettings
from walkatlas.scorers.classifier import Classifier
from walkatlas.scorers.distance import Distance
from walkatlas.scorers.module import Module
from walkatlas.scorers.statistics import Statistics
from walkatlas.scorers.zero_shot import ZeroShot

KINDS: dict[str, type[ScorerSettings]] = {
    "python": Module,
    "zero-shot": ZeroShot,
    "classifier": Classifier,
    "statistics": Statistics,
    "distance": Distance,
}
