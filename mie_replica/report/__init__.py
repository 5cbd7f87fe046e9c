"""Renders an output folder's page, tables and figures. It knows no study, and needs neither R nor Java."""
