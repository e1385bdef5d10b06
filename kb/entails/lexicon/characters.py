"""Characters that are no part of any word."""

import re

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff]")
"""Terminal colour codes, control characters, soft hyphens and spaces of no width."""
