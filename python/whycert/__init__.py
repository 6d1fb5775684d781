"""Certified answers for Datalog and OWL 2, and exact grading of learned reasoners.

>>> theory = Theory.parse("bird(tweety). flies(X) :- bird(X).")
>>> theory.prove("flies(tweety)").verdict
'verified'
"""

from ._answer import Answer, Axiom, Explanation, Verdict
from ._errors import (
    Error,
    InputError,
    InternalError,
    RejectedError,
    TheoryWarning,
    UndecidedError,
    UngradedWarning,
    UsageError,
)
from ._grading import (
    Comparison,
    Grader,
    Grades,
    audit_tasks,
    compute_score,
    generate_tasks,
    grade,
    rank,
    reward,
)
from ._native import FORMAT_VERSION, __version__, limit_memory
from ._theory import Limits, Theory

__all__ = [
    "FORMAT_VERSION",
    "Answer",
    "Axiom",
    "Comparison",
    "Error",
    "Explanation",
    "Grader",
    "Grades",
    "InputError",
    "InternalError",
    "Limits",
    "RejectedError",
    "Theory",
    "TheoryWarning",
    "UndecidedError",
    "UngradedWarning",
    "UsageError",
    "Verdict",
    "__version__",
    "audit_tasks",
    "compute_score",
    "generate_tasks",
    "grade",
    "limit_memory",
    "rank",
    "reward",
]
