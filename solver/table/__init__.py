"""From a position to its slot and its record, and which records are in memory."""
