"""Big Two 锄大地, by the Hong Kong rules."""
