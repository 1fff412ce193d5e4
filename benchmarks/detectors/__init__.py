"""Accuracy and speed of presidio-ko beside a baseline network and other Korean detectors."""

import presidio_ko  # noqa: F401  (turns telemetry off before the baseline imports onnxruntime)
