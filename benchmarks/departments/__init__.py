"""What showing the team does to search, and to the chance of telling who is meant."""
