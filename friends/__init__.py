"""Friends, presence, invitations, Web Push, and the sockets that carry notifications."""
