"""Tables in the database. Every function here blocks, so async code calls it on a thread."""
