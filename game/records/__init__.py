"""Match records: their format, their deal proof, reading them from files and judging them."""
