"""Kernels that numba compiles for large float32 layers on a CPU. Each has a twin in stock torch operations."""
