"""The work of the commands that are neither a build nor about a built site, a file for each."""
