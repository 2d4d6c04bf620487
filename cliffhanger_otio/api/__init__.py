"""One module for each job of the public Python API."""
