"""The operator's page: try the bot, connect it to GitHub, and see what it has done."""
