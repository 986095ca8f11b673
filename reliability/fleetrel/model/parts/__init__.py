"""Parts: how they wear and fail, and what is decided about them."""
