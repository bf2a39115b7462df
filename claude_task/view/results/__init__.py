"""Results as JSON. docs/schemas is their contract, and says what each field means."""

from typing import Any

type Json = dict[str, Any]
