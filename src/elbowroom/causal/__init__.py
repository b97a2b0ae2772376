"""The estimator: from a sample of wells to what their neighbours cost them. See docs/method.md."""
