"""The only importers of rpy2 and Weka."""
