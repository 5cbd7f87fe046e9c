"""The graph of tasks, their store, schedule and costs. It knows no experiment."""
