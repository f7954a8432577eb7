"""The computer players that search. They load numba, so the server itself never imports them."""
