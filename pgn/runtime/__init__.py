"""Where and how fast things run: devices, processes and number formats."""
