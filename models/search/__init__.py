"""Searches, written once against a step model. They need only numpy."""
