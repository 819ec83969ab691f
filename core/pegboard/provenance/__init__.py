"""What running code is made of: its sources, its values, and the files that it reads."""
