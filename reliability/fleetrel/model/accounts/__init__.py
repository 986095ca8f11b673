"""What is counted and paid for."""
