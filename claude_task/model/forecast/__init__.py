"""What a piece of work will cost, from how this user works."""
