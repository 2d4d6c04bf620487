"""Writing the brief that an editor pastes into a chat assistant."""

from collections.abc import Sequence

from ..analysis.episode import AnalysisOptions
from ..core.errors import InputError, OutputError
from ..core.files import PathLike, absolute, check_output, write_atomically
from ..edit.options import RankOptions
from ..scoring.reader.brief import write_brief
from ..scoring.reader.saved import is_named_as_reply
from .checking import checked_ranking
from .rank import open_all
from .readings import excerpt_to_show


def brief(
    episode: PathLike,
    output: PathLike | None = None,
    *,
    skip: Sequence[str] = (),
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> str:
    """The task and the episode's numbered dialogue, less any in `skip`, as one text."""
    [opened] = open_all(episode, options or AnalysisOptions())
    ranking = checked_ranking(RankOptions(skip=skip), [opened])
    target = None if output is None else absolute(output)
    if target:
        check_output(target, inputs=opened.files, force=force)
        if is_named_as_reply(target):
            raise OutputError(f"{target}: this name is for the reply. End it in .brief.txt.")
    excerpt = excerpt_to_show(opened.analyse(), ranking)
    if not excerpt.lines:
        remedy = "Use less of --skip." if excerpt.cues else "Give subtitles with --subtitles."
        raise InputError(f"{opened.path}: has no dialogue to put in a brief. {remedy}")
    text = write_brief(excerpt)
    if target:
        write_atomically(target, text.encode())
    return text
