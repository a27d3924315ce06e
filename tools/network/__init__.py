"""Training of the default detector. The only place that needs PyTorch."""
