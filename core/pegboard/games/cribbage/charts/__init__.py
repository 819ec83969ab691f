"""Charts to print and take to the table."""
