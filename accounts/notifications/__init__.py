"""What users are told: friend requests, invitations, rounds, turns and reviews."""
