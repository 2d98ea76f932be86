"""The papers' tables: what each needs trained, its figures with their intervals, and whether its claims held."""
