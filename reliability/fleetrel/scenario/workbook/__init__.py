"""A scenario as a workbook: the same document in another shape.

Each section of named entries is a sheet, with a row for each entry and a column for each dotted key. `strategies` has
a row for each change, and `settings` one for every other key. `outline` takes the keys from the JSON Schema, so a new
key needs no code here. These modules import pandas, and are themselves imported only for a workbook.
"""
