"""Live comparison: two unnamed generators answer a visitor's keywords, and the vote reveals them."""
