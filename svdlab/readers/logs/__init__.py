"""Who rated or chose what: lists, order lines, baskets and users × items tables."""
