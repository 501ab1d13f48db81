"""Durable work. A job is a row that moves through phases; DBOS queues decide who moves it, when.

docs/production.md describes what is stored and what happens on each kind of failure.
"""
