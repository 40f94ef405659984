"""Estimators for scikit-learn, which the extra ``sklearn`` installs."""

try:
    from sklearn.utils.validation import validate_data as _  # noqa: F401
except ImportError as error:
    raise ImportError("o2b_ref.sklearn needs scikit-learn 1.6 or later; install the extra 'sklearn'") from error

from .pegasos import PegasosClassifier
from .svm import SVMClassifier

__all__ = ["PegasosClassifier", "SVMClassifier"]
