"""Settings, routes and the launcher."""
