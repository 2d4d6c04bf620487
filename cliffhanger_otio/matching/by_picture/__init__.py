"""Tracing a promo's pictures through grades, punch-ins and changes of speed.

`trace` is the way in. It cuts the promo into `windows`, and `propose` finds sources for each:
roughly with `search`, under some `warp`, then frame by frame with `align`. The best `pieces` of
those are kept if `takes` finds them to be the same take. All compare pictures by their `texture`.
"""
