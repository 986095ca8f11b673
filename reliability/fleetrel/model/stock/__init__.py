"""Shelves of spare parts, and the shipments that fill them."""
