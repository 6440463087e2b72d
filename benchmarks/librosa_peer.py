"""librosa, the reference for our MFCC, imported without numba.

librosa imports numba, whose latest release rejects the latest NumPy, so pyproject.toml excludes numba.
librosa's `mfcc` and `delta` use only NumPy and SciPy. A function that does need numba raises when it is called.
"""

import sys
from types import ModuleType


def raise_not_compiled(*args, **kwargs):
    raise NotImplementedError("This librosa function needs numba, which is not installed")


def replace_kernel(*args, **options):
    """Stand in for a numba decorator, used with or without arguments."""
    return raise_not_compiled if args and callable(args[0]) else replace_kernel


def import_librosa():
    numba = ModuleType("numba")
    numba.jit = numba.stencil = numba.vectorize = numba.guvectorize = replace_kernel
    sys.modules["numba"] = numba  # not restored, since librosa imports its submodules lazily
    import librosa

    return librosa
