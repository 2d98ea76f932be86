"""Results as a terminal table, CSV, JSON, Markdown, LaTeX or one HTML file."""
