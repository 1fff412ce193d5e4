"""Accuracy and speed of presidio-ko beside a baseline network and other Korean detectors."""
