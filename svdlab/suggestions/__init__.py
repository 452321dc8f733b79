"""The recommender's results under the names of users and items."""
