"""The cached core that pages, the command line and the Python API share."""
