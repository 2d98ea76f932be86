"""What `serve` runs: gunicorn's web workers, the one process that owns the models, and the socket between them."""
