"""Match records: their format, the deal's proof, and reading, verifying and exporting them."""
