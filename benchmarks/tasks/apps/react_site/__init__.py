"""A react-admin app for contacts, tickets and assets, and its REST server."""
