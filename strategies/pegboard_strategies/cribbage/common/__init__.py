"""What the cribbage players share."""
