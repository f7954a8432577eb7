"""What the live pages of tournaments and clubs share: their socket, and their chat."""
