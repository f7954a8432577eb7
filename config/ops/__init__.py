"""Operating a site: health, metrics, logs, backups and graceful shutdown."""
