"""Entries as a class hands them in: folders and zips, plain functions, and programs."""
