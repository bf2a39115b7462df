"""`--help` and usage errors, in the catalogue's words. Click's own are English only."""

import click

from claude_task.view.text import say, shorten, wording
lazy from claude_task.commands.language import use_users_language


class Command(click.Command):
    """Its `help`, and that of each option, is a key in the catalogue."""

    allow_extra_args = True  # so that `parse_args` gets to refuse them

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except click.BadOptionUsage as error:
            error.ctx = ctx  # click's parser leaves it out
            raise
        if extra and not isinstance(self, click.Group):
            raise ExtraArguments(" ".join(extra), ctx)
        return extra

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        use_users_language()
        arguments = " ".join(self.collect_usage_pieces(ctx))
        formatter.write_usage(ctx.command_path, arguments, prefix=say("help.usage") + " ")
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(wording(str(self.help)))
        with formatter.section(say("help.options")):
            formatter.write_dl(_option_rows(self, ctx))
        if isinstance(self, click.Group):
            with formatter.section(say("help.commands")):
                formatter.write_dl(_command_rows(self, ctx))


class ExtraArguments(click.UsageError):
    """Its message is the arguments."""


def _option_rows(command: click.Command, ctx: click.Context) -> list[tuple[str, str]]:
    rows = []
    for option in command.params:
        record = option.get_help_record(ctx)
        if record and isinstance(option, click.Option):
            rows.append((record[0], say(str(option.help), default=option.show_default)))
    rows.append(("--help", say("help.help")))
    return rows


def _command_rows(group: click.Group, ctx: click.Context) -> list[tuple[str, str]]:
    rows = []
    for name in group.list_commands(ctx):
        command = group.get_command(ctx, name)
        if command:
            rows.append((name, say(str(command.help))))
    return rows


def usage_problem(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption) and error.option_name[1:2].isdigit():
        return say("error.negative")
    program = "claude-task"
    if error.ctx:
        program = error.ctx.find_root().command_path
    return say("error.usage", problem=_mistake(error), program=program)


def _mistake(error: click.UsageError) -> str:
    if isinstance(error, ExtraArguments):
        return say("error.extra_arguments", arguments=shorten(error.message, 40))
    if isinstance(error, click.NoSuchOption) and error.possibilities:
        return say("error.near_option", option=error.option_name, near=error.possibilities[0])
    if isinstance(error, click.NoSuchOption):
        return say("error.no_option", option=error.option_name)
    if isinstance(error, click.MissingParameter) and error.param:
        return say("error.no_argument", name=error.param.human_readable_name)
    if isinstance(error, click.BadOptionUsage) and error.ctx:
        if _is_flag(error.option_name, error.ctx):
            return say("error.takes_no_value", option=error.option_name)
        return say("error.needs_value", option=error.option_name)
    return error.format_message()


def _is_flag(name: str, ctx: click.Context) -> bool:
    for option in ctx.command.get_params(ctx):
        if name in option.opts and isinstance(option, click.Option):
            return option.is_flag
    return False
