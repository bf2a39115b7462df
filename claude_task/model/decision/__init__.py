"""From a forecast to a verdict."""
