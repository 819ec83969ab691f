"""Every decision of some games: noted as they are played, made into rows, and written."""
