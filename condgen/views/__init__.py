"""Trace → data for a browser viewer, a Plotly chart or a Matplotlib figure."""
