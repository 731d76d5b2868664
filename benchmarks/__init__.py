"""Timings, each against a baseline of the same run. `make benchmark` prints them."""
