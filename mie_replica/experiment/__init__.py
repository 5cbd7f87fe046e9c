"""An experiment as a value, and the planner that turns any into tasks."""
