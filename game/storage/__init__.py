"""Tables in the database. Everything here blocks, so the event loop calls it on a thread."""
