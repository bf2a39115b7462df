"""`demo`."""

import tempfile

import click

from claude_task.commands.language import use_users_language
from claude_task.commands.report import html_page
from claude_task.commands.sample.month import work_for_a_month
from claude_task.commands.sample.tour import show_tour
from claude_task.commands.usage import Command

NEEDS_A_YES = False


@click.command(cls=Command, help="help.demo")
@click.option("--html", "as_html", is_flag=True, help="help.demo.html")
def command(as_html: bool) -> None:
    use_users_language()
    with tempfile.TemporaryDirectory() as folder:
        if as_html:
            user = work_for_a_month(folder)
            click.echo(html_page(user.home, user.client.now, is_sample=True))
        else:
            show_tour(folder)
