"""Recall@10% through `rank`, with a language model's reading and without.

python models/measure_reader.py DIALOGUE_FOLDER WORK_FOLDER

The first run writes a brief for each episode into WORK_FOLDER/briefs, which shows no pick. Have a
model answer each, save the replies there as NAME.reading.txt, and run it again.
"""

import random
from collections import defaultdict
from pathlib import Path

import click
from corpus import TEST_SOAP, measured, read
from ranked import holds_pick, print_row, recall, write_subtitles

from cliffhanger_otio import RankOptions, brief, rank

SOAPS = ("soap-as-the-world-turns", "soap-guiding-light", "soap-port-charles")
DRAMAS = {"Korean drama": "korean-drama", "Japanese drama": "japanese-drama"}
DEVELOPMENT, TEST = 12, 24
"""How many episodes of each kind. The brief and the fusion were set on the first."""


def with_picks(records):
    return [record for record in records if record["promo"]]


def draw(folder):
    """`unseen` is of the shows that the built-in model is tested on, and `wide` of any."""
    chance, development, test = random.Random(12), [], []
    for records in (with_picks(read(folder, name)) for name in SOAPS):
        half = len(records) // 2
        development += [("Soaps", r) for r in chance.sample(records[:half], DEVELOPMENT // 3)]
        test += [("Soaps", r) for r in chance.sample(records[half:], TEST // 3)]
    for kind, name in DRAMAS.items():
        series = defaultdict(list)
        for record in with_picks(read(folder, name)):
            series[record["episode"].split("/")[0]].append(record)
        chance.shuffle(titles := sorted(series))
        drawn = [(kind, chance.choice(series[title])) for title in titles[: DEVELOPMENT + TEST]]
        development, test = development + drawn[:DEVELOPMENT], test + drawn[DEVELOPMENT:]
    chance, unseen, tuned_on = random.Random(12), [], [record for _, record in development]
    for kind, name in {"Soaps": TEST_SOAP, **DRAMAS}.items():
        fresh = [record for record in with_picks(measured(folder, name)) if record not in tuned_on]
        unseen += [(kind, record) for record in chance.sample(fresh, TEST)]
    return {"dev": development, "wide": test, "unseen": unseen}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--set", "part", type=click.Choice(["unseen", "wide", "dev"]), default="unseen")
@click.option("--model", type=click.Path(exists=True), help="In place of the built-in one.")
def main(folder, work, part, model):
    (briefs := work / "briefs").mkdir(parents=True, exist_ok=True)
    figures = defaultdict(lambda: defaultdict(list))
    for number, (kind, record) in enumerate(draw(folder)[part]):
        name = f"{part}{number:02}"
        episode, reply = write_subtitles(record, work / name), briefs / f"{name}.reading.txt"
        if not reply.exists():
            brief(episode, briefs / f"{name}.brief.txt", force=True)
            print(f"{name} awaits its reply.")
            continue
        for label, options in (
            ("Reading", {"reading": reply}),
            ("Built in", {"use_reading": False}),
        ):
            ranking = rank(episode, ranking=RankOptions(model=model, top=12, **options))
            figures[f"{label}, recall@10%"][kind].append(recall(record, ranking))
            figures[f"{label}, a pick in the top twelve"][kind].append(holds_pick(record, ranking))
    for label, kinds in sorted(figures.items()):
        print_row(label, list(kinds.values()))


if __name__ == "__main__":
    main()
