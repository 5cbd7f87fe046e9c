"""The two ways that something goes wrong on purpose."""


class InputError(ValueError):
    """Wrong usage or input. Its message is one line that names the cause and the next step."""


class MethodError(RuntimeError):
    """An imputer or learner could not do its work. A run records it as that task's result."""
