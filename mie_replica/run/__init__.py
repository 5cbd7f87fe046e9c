"""Tasks, the result store and executors. Knows no study."""
