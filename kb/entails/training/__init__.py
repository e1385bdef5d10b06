"""Learn a model from labelled suites."""

from entails.training.trainer import Training, train

__all__ = ["Training", "train"]
