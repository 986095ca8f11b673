"""The command's exit statuses, other than 0 and 1."""

BAD_INPUT, INTERRUPTED = 2, 130
