"""Where a promo's parts come from: by picture, by words, or by the paper's hash."""
