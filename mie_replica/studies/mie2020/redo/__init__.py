"""`mie export`: one cell of the study as files, and as scripts that need only R and Weka."""
