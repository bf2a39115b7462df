"""The handlers behind the plugin's calls. They carry the user's answers, so Claude may not run them."""
