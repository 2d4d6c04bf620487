"""Tracing a promo's pictures through grades, punch-ins and changes of speed."""
