"""The pages, the API and the socket of a club."""
