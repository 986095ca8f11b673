"""How a study decides. `compare`, `sweep`, `optimize` and `sensitivity` all go by these rules."""
