"""Results in, Plotly figures and the live view's data out."""
