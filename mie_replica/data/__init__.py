"""The Table type, readers, writers and downloads."""
