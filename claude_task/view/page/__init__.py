"""`report --html`: one page that needs no script and no network."""
