"""Games as a player jots them down."""
