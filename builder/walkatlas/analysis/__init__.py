"""Statistics: arrays in, arrays out, and no torch. N counts walks, T steps and K attributes."""
