"""How much a file may hold. Each limit is well above what real collections of reviews need."""

MEGABYTE = 1_000_000

FILE_BYTES = 1_000 * MEGABYTE  # packed, and also unpacked
PACKINGS = 2  # a zip archive in a gzip file, say
JSON_VALUE_CHARACTERS = 250_000_000  # one record, or an object that wraps them all
JSON_NESTING = 32
COLUMNS = 900  # the preview has a field for each, and Django takes 1,000
CELL_CHARACTERS = 1_000_000
REVIEW_CHARACTERS = 50_000
NAME_CHARACTERS = 500  # an id, drug, condition or coder
