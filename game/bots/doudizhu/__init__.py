"""A Dou Dizhu player that plans by splitting its hand into plays."""
