"""Estimators for scikit-learn, which the extra `sklearn` installs."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import cross_val_predict
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

import evlang
from evlang import Frame, Mass, Sources
from evlang.base.arrays import Array
from evlang.library import OPERATORS
from evlang.values.cases import Cases


class _Evidential(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """The checked samples, and the place of each one's class in `classes_`."""
        samples, classes = validate_data(self, X, y, dtype=float)
        check_classification_targets(classes)
        self.classes_, codes = np.unique(classes, return_inverse=True)
        self.frame_ = Frame(map(str, self.classes_))
        return samples, codes

    def _fused(self, samples: Array) -> Mass:
        raise NotImplementedError

    def predict_mass(self, X: ArrayLike) -> Mass:
        """A mass for each sample, on the classes as texts."""
        check_is_fitted(self)
        return self._fused(validate_data(self, X, dtype=float, reset=False))

    def predict_proba(self, X: ArrayLike) -> Array:
        """Pignistic probabilities. They are even where the rule has no answer."""
        if (lost := (mass := self.predict_mass(X)).failures) and lost.failed.all():
            raise lost.error(0)
        probabilities = evlang.pignistic(mass).to_numpy()
        return np.asarray(np.nan_to_num(probabilities, nan=1 / len(self.classes_)))

    def predict(self, X: ArrayLike) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class EvidentialKNN(_Evidential):
    """Denœux's evidential k nearest neighbours. The parameters are those of `learn knn`."""

    def __init__(
        self,
        k: int = 5,
        alpha: float = 0.95,
        tune: bool = True,
        scale: Literal["standard", "none"] = "standard",
    ) -> None:
        self.k, self.alpha, self.tune, self.scale = k, alpha, tune, scale

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, codes = self._start(X, y)
        order = np.argsort(codes, kind="stable")  # a model has its classes in order of appearance
        columns = _columns(samples[order]) | {"class": np.array(self.frame_.names)[codes[order]]}
        options: dict[str, Any] = {**self.get_params(), "k": min(self.k, len(samples))}
        self.model_ = evlang.learn("knn", evlang.table(columns, decision="class"), **options)
        return self

    def _fused(self, samples: Array) -> Mass:
        return evlang.combine(
            self.model_.evidence(evlang.table(_columns(samples)), Cases(len(samples)))
        )


def _columns(samples: Array) -> dict[str, Array]:
    return {f"x{place}": column for place, column in enumerate(samples.T)}


class FusionClassifier(_Evidential):
    """Fuses the probabilities of several classifiers by a rule of `combine`.

    `estimators` are classifiers, or (name, classifier) pairs. Each is discounted by the rate that
    suits its cross-validated probabilities best; `discounts_` has those rates.
    """

    def __init__(self, estimators: Sequence[Any], rule: str = "dempster", cv: int = 5) -> None:
        self.estimators, self.rule, self.cv = estimators, rule, cv

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, codes = self._start(X, y)
        OPERATORS["combine"].candidates(self.rule)  # which refuses an unknown one
        members = [member[1] if isinstance(member, tuple) else member for member in self.estimators]
        self.estimators_ = [clone(member).fit(samples, codes) for member in members]
        if (folds := min(self.cv, np.bincount(codes).min())) > 1:
            held_out = [
                cross_val_predict(m, samples, codes, cv=folds, method="predict_proba")
                for m in members
            ]
        else:
            held_out = [member.predict_proba(samples) for member in self.estimators_]
        rates = evlang.discounts(self._sources(held_out), np.array(self.frame_.names)[codes])
        self.discounts_ = np.array(list(rates.values()))
        return self

    def _sources(self, probabilities: list[Array]) -> Sources:
        sources: Sources = self.frame_.probabilities(
            np.stack(probabilities, axis=1), normalized=True
        )
        return sources

    def _fused(self, samples: Array) -> Mass:
        sources = self._sources([member.predict_proba(samples) for member in self.estimators_])
        rule: Any = self.rule
        fused: Mass = evlang.combine(
            evlang.modify("discount", sources, rate=self.discounts_), using=rule
        )
        return fused
