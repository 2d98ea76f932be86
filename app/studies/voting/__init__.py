"""The raters' side of a study: entry, assignment, votes and completion."""
