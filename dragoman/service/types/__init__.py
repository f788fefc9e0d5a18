"""The plain data of the service, which the store keeps and workflows may import."""
