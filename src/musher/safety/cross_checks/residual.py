"""How far two sources of one motion have come apart, beyond what their honest errors explain."""


class Residual:
    """A cumulative sum (CUSUM) of the gaps between two sources. A gap is an angle, or a step in the plane as x + iy.

    Honest error is forgiven as it comes, so `size` stays near zero for ever, while a lie adds up however slowly the
    robot moves. `total` is the sum with nothing forgiven, since the two last agreed: the error, if it is a lie.
    """

    def __init__(self) -> None:
        self._excess = self._at_rest = self.total = 0j

    @property
    def size(self) -> float:
        """The disagreement that honest error does not explain."""
        return abs(self._excess)

    def add(self, gap: complex, forgiven: float) -> None:
        """Adds one step's gap, of which honest error may explain up to `forgiven`."""
        gap = gap + self._at_rest
        self._at_rest = 0j
        self._excess = _shrunk(self._excess + gap, forgiven)
        if self._excess:
            self.total = self.total + gap
        else:
            self.total = 0j
        if abs(self.total) < abs(self._excess):  # the gap has closed again, so there was nothing to forgive
            self._excess = self.total

    def add_at_rest(self, gap: complex, forgiven: float, noise: float) -> None:
        """Estimates creep while a robot stands. That is forgiven apart, or waiting would wear a lie away."""
        self._at_rest = _shrunk(self._at_rest + gap, forgiven)
        if abs(self._at_rest) > noise:
            self.add(0j, 0.0)

    def clear(self) -> None:
        """The two sources agree again."""
        self._excess = self._at_rest = self.total = 0j


def _shrunk(value: complex, by: float) -> complex:
    if abs(value) > by:
        return value * (1 - by / abs(value))
    return 0j
