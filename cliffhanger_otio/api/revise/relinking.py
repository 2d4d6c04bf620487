"""Pointing a saved cut at another master, path or reel name."""

from collections.abc import Iterable
from dataclasses import replace

from ...analysis.analyse import analyse
from ...core.errors import InputError
from ...edit.cut import Clip, Cover, Cut, has_picture
from ...edit.links.linking import check_remap, linked_source, remapped
from ...edit.options import LinkOptions
from ...edit.revision.recipe import Origin, Recipe
from ...media.source import Source


def relinked(cut: Cut, recipe: Recipe, link: LinkOptions) -> tuple[Cut, Recipe]:
    """What `link` leaves out stays as it is."""
    if link.reel and recipe.origins[1:]:
        raise InputError("--reel would give several episodes one name. Leave it out.")
    rules = LinkOptions(remap=link.remap or recipe.link.remap)
    sources = {origin.source: _linked(origin, recipe, link, rules) for origin in recipe.origins}
    check_remap(link, list(sources.values()))

    def moved(clip: Clip) -> Clip:
        source = sources.get(clip.source) or _remapped(clip.source, link)
        covers = tuple(Cover(moved(picture), offset) for picture, offset in clip.covers)
        return replace(clip, source=source, span=clip.span.inside(source.frames), covers=covers)

    def all_moved(clips: Iterable[Clip]) -> tuple[Clip, ...]:
        return tuple(map(moved, clips))

    lists = ("clips", "runners_up", "marked", "marked_runners_up")
    cut = replace(
        cut,
        **{name: all_moved(getattr(cut, name)) for name in lists},  # type: ignore[arg-type]
        cards=tuple(
            replace(
                card,
                clip=card.clip and moved(card.clip),
                remapped_path=(card.still and remapped(card.still, link)) or card.remapped_path,
            )
            for card in cut.cards
        ),
        music=tuple(
            replace(music, remapped_path=remapped(music.path, link) or music.remapped_path)
            for music in cut.music
        ),
    )
    origins = tuple(replace(origin, source=sources[origin.source]) for origin in recipe.origins)
    return cut, replace(recipe, origins=origins, link=rules, dropped=all_moved(recipe.dropped))


def _linked(origin: Origin, recipe: Recipe, link: LinkOptions, rules: LinkOptions) -> Source:
    if not has_picture(origin.source):
        raise InputError(f"{origin.path}: a link needs the video. Name that with --media.")
    if link.master is None:
        return replace(_remapped(origin.source, link), reel=link.reel or origin.source.reel)
    analysed = analyse(origin.path, replace(recipe.options, subtitles=origin.subtitles)).source
    assert analysed
    return linked_source(analysed, replace(link, remap=rules.remap))


def _remapped(source: Source, link: LinkOptions) -> Source:
    return replace(source, remapped_path=remapped(source.path, link)) if link.remap else source
