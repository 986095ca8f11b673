"""Running replications, and what is kept and estimated from them."""
