"""Finds the plugins that a session loads, and where each keeps its agents."""

import os
from glob import escape, glob
from typing import NamedTuple

from claude_task.client.payload import Payload
from claude_task.client.settings.checkouts import main_checkout
from claude_task.client.settings.files import read_settings
from claude_task.client.settings.session import SessionSettings

MANIFEST = os.path.join(".claude-plugin", "plugin.json")


class Plugin(NamedTuple):
    name: str  # the first part of its agents' types
    agent_paths: list[str]  # files and folders


def enabled_plugins(claude: str, folder: str, settings: SessionSettings) -> list[Plugin]:
    plugins = []
    installed = _read_json(os.path.join(claude, "plugins", "installed_plugins.json"))["plugins"]
    if isinstance(installed.value, dict):
        for key in installed.value:
            root = _root_for(folder, installed[key].each())
            if root and settings.setting("enabledPlugins", key).value:
                plugins.append(_read_plugin(root, key.partition("@")[0]))

    # These load with no setting.
    for manifest in sorted(glob(os.path.join(escape(claude), "skills", "*", MANIFEST))):
        root = os.path.dirname(os.path.dirname(manifest))
        plugin = _read_plugin(root, os.path.basename(root))
        if settings.setting("enabledPlugins", f"{plugin.name}@skills-dir").value is not False:
            plugins.append(plugin)
    return plugins


def _root_for(folder: str, installations: list[Payload]) -> str:
    """This project's own installation, else one for all projects."""
    here = (os.path.realpath(folder), os.path.realpath(main_checkout(folder)))
    for_all_projects = ""
    for installation in installations:
        project = installation["projectPath"].text()
        if not project:
            for_all_projects = installation["installPath"].text()
        elif os.path.realpath(project) in here:
            return installation["installPath"].text()
    return for_all_projects


def _read_plugin(root: str, default_name: str) -> Plugin:
    manifest = _read_json(os.path.join(root, MANIFEST))
    listed = manifest["agents"]
    paths = []
    for entry in listed.each() or [listed]:
        paths.append(os.path.join(root, entry.text() or "agents"))
    return Plugin(manifest["name"].text() or default_name, paths)


def _read_json(path: str) -> Payload:
    return Payload(read_settings([path]).get(path))
