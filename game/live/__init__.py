"""Tables in a running server: sockets, replicas, the commit queue and the wire."""
