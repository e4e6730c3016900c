"""Saves about a second in each Python that the tests start: conftest.py puts it on their path."""

import gc
import sys

# Importing the libraries makes millions of objects and no garbage.
gc.set_threshold(50_000)
# jsonschema would build its parsers for IRIs, which none of Jupyter's schemas needs.
sys.modules.setdefault("rfc3987_syntax", None)
