"""What a match leaves in the database: its record, results, ratings and points."""
