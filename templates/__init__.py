"""The Jinja templates of the reply, the bot's messages and the operator's page."""
