"""Who plays whom, as pure functions of a tournament's history."""
