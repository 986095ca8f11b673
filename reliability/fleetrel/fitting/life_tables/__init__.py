"""Tables with one life a row."""
