"""What comes in and goes out: tables, files, and the reading of numbers, money, dates and units."""
