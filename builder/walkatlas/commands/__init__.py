"""Every command but `build`, a file for each. Each is also the Python call of its name."""
