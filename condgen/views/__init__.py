"""Trace → data for a browser viewer, or a Plotly chart."""
