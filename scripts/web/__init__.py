"""The explorer: a web page, and the JSON routes behind it."""
