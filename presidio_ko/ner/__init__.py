"""Token classification on onnxruntime. Nothing here knows of Presidio."""
