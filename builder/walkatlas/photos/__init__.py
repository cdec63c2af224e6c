"""Real photos and a table of outside data, after Knuutila (2023). docs/photos.md is the manual."""
