"""The report of the 2017 study."""
