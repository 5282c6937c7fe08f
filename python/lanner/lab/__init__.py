"""Look inside the schemes, test their samplers, and draw benchmark results.

>>> trace = explain("falcon-512", b"hello", seed=b"any seed")
>>> int(trace.key.ntru_equation[0])
12289
>>> check_integers(integers("falcon-512", 0.25, 1.5, seed=b"any seed")).passed
True

`python -m lanner.lab` compares the schemes on this machine and writes a report.
"""

try:
    import matplotlib  # noqa: F401
    import numpy  # noqa: F401
    import scipy  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"lanner.lab needs {error.name}, from the extra 'lab': "
        "run pip install '.[lab]' in Lanner's source tree",
        name=error.name,
    ) from None

from lanner._lanner import bits_lost_per_use
from lanner.lab.checks import (
    Check,
    check_crown,
    check_directions,
    check_integers,
    check_norms,
    check_quantiles,
    check_scatter,
    plot,
)
from lanner.lab.document import Document
from lanner.lab.reports import report, standard_checks
from lanner.lab.results import ResultError, Results, load_results
from lanner.lab.samples import (
    Crown,
    Integers,
    Normals,
    Signatures,
    crown,
    integers,
    masks,
    normals,
    signatures,
    widths,
)
from lanner.lab.trace import KeyTrace, SignatureTrace, TokenTrace, Trace, explain

__all__ = [
    "Check",
    "Crown",
    "Document",
    "Integers",
    "KeyTrace",
    "Normals",
    "ResultError",
    "Results",
    "SignatureTrace",
    "Signatures",
    "TokenTrace",
    "Trace",
    "bits_lost_per_use",
    "check_crown",
    "check_directions",
    "check_integers",
    "check_norms",
    "check_quantiles",
    "check_scatter",
    "crown",
    "explain",
    "integers",
    "load_results",
    "masks",
    "normals",
    "plot",
    "report",
    "signatures",
    "standard_checks",
    "widths",
]
