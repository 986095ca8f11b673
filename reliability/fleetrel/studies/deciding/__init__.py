"""What a study may recommend. `compare`, `sweep`, `optimize` and `sensitivity` all ask one `Judge`."""
