"""Fitting and evaluating models, with the paper's recipe and baselines."""
