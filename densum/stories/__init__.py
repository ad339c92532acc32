"""Finding the stories in a feed, and remembering them from night to night."""
