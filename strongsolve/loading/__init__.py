"""From a spec or a user's file to a game, and what tells one game from another."""
