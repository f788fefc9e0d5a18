"""What only the service needs: projects, their keys, branches, forges and CDN files."""
