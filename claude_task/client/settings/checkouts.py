"""Where the client looks for a project's files, in a git checkout and in its worktrees."""

import os

from claude_task.client.settings.files import project_folders, read_text
from claude_task.errors import UserError


def main_checkout(folder: str) -> str:
    """The top of the repository that holds `folder`, also from a linked worktree. Outside one, `folder`."""
    for project in project_folders(folder):
        top = os.path.dirname(project)
        if os.path.exists(os.path.join(top, ".git")):
            return _linked_from(top) or top
    return folder


def agent_folders(folder: str) -> list[str]:
    """Nearest first. A worktree that has no definitions of its own takes the main checkout's."""
    folders = [os.path.join(project, "agents") for project in project_folders(folder)]
    if folders and not os.path.isdir(folders[-1]):
        folders.append(os.path.join(main_checkout(folder), ".claude", "agents"))
    return folders


def _linked_from(top: str) -> str | None:
    """A worktree's `.git` is a file that names its own git folder, which names the shared one."""
    try:
        pointer = read_text(os.path.join(top, ".git")) or ""
        own = os.path.join(top, pointer.removeprefix("gitdir:").strip())
        shared = read_text(os.path.join(own, "commondir"))
    except OSError, UserError:
        return None
    if not shared:  # a submodule
        return None
    return os.path.dirname(os.path.realpath(os.path.join(own, shared.strip())))
