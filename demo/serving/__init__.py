"""Which models are offered, and where and when each request runs."""
