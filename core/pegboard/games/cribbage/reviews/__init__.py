"""Reviews: what each decision cost, in the opinion of `champion`."""
