"""The stages that every kind of table shares."""
