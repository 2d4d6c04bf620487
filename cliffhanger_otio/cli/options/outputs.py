"""The option that names the files to write."""

import click

from ..common import PATH


class _Outputs(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from ...export import SUFFIXES

        self.help = f"Write {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}. May be repeated."
        return super().get_help_record(ctx)


outputs_option = click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    metavar="FILE",
    multiple=True,
    cls=_Outputs,
)
