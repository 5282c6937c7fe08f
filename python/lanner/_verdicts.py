"""The result of `verify_batch`."""


class Verdicts(list[bool]):
    """A list with a bool for each signature. It is true only if it is not empty, and all are valid.

    A plain list would be true whatever it held, so `if verify_batch(...)` would pass a forgery.
    """

    __module__ = "lanner"
    __slots__ = ()

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)
