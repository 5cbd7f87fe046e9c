"""The output folder: its rows and record, and how they are written, merged and verified."""
