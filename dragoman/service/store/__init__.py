"""PostgreSQL: plain SQL and numbered migrations."""
