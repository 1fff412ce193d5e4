"""`presidio-ko serve`: Presidio's REST routes, our own, and the review page."""
