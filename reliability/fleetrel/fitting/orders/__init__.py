"""Work orders as they are exported, read and cleaned into jobs on vehicles."""
