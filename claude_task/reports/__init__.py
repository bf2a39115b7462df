"""Looking back and around: `status`, `history` and `report`."""
