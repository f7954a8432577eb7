"""Users and their logins, points, ratings, moderation, and the admin's tools."""
