"""Tables, figures and the HTML page. Reads results, never computes them."""
