"""The example's world: procedural landscapes whose factors, and the links between them, are known."""
