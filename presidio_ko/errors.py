"""Our errors. A message never holds input text, a value or a key, so it is safe to show."""


class PresidioKoError(Exception):
    """Base of every error that presidio-ko raises on purpose."""


class ConfigurationError(PresidioKoError, ValueError):
    """An option or setting is wrong, or an extra is not installed."""


class InputError(PresidioKoError, ValueError):
    """The input cannot be read, or is past a stated limit."""


class DetectionError(PresidioKoError):
    """Detection failed, so nothing is known about the text."""


class ModelError(DetectionError):
    """The model is missing, damaged or of a kind that we cannot run."""
