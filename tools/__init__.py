"""Scripts for those who work on condgen."""
