"""What the compiler raises."""


class CompileError(Exception):
    """A rule, process or record uses something that can't be compiled."""


class CallbackError(Exception):
    """A call from compiled code to Python raised. The machine raises that exception in this one's place."""
