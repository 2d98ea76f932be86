"""From a file of outputs, or keywords and generators, to a stored study."""
