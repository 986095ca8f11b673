"""The kinds of value that keys take: numbers, quantities, laws and schedules."""
