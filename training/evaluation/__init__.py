"""Figures for a generator's sentences."""
