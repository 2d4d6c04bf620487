"""The public Python API: a module for each command, named like it."""
