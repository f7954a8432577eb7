"""Web Push: notifications that reach a browser while the site is closed."""
