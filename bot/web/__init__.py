"""The web role: it stores deliveries and reports health. It needs no GitHub credentials."""
