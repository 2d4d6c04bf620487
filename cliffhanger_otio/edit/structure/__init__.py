"""What makes a promo of some clips: roles, storylines, order and covers."""
