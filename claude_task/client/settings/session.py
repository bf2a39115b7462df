"""What the settings of one session say about its sign-in, its models and its context."""

import os

from claude_task.client.payload import Payload
from claude_task.client.settings.checkouts import main_checkout
from claude_task.client.settings.files import read_settings, user_settings_path, variable
from claude_task.model.cost.names import ALIASES, FAMILIES, family_of, normalise

TRUE_WORDS = ("1", "true", "yes", "on")
KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
PROVIDERS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY")


class SessionSettings:
    def __init__(self, claude: str, folder: str) -> None:
        """`folder` is where the session started. The client does not look above it for `settings.json`."""
        paths = [
            os.path.join(main_checkout(folder), ".claude", "settings.local.json"),
            os.path.join(folder, ".claude", "settings.local.json"),
            os.path.join(folder, ".claude", "settings.json"),
            user_settings_path(claude),
        ]
        self.in_force = read_settings(paths)

    def variable(self, name: str) -> str:
        return variable(name, self.in_force).strip()

    def is_on(self, name: str) -> bool:
        return self.variable(name).lower() in TRUE_WORDS

    def setting(self, *keys: str) -> Payload:
        """From the strongest file that has it."""
        for settings in self.in_force.values():
            value = Payload(settings)
            for key in keys:
                value = value[key]
            if value.value is not None:
                return value
        return Payload(None)

    @property
    def names_a_key(self) -> bool:
        """Or a provider. Of a key, only whether it is empty is looked at."""
        if self.setting("apiKeyHelper").text() or any(map(self.variable, KEY_VARIABLES)):
            return True
        return any(self.is_on(f"CLAUDE_CODE_USE_{provider}") for provider in PROVIDERS)

    @property
    def fixes_the_cache(self) -> bool:
        """Otherwise a subscriber's cache lasts an hour, and five minutes while work is billed."""
        is_forced = self.is_on("FORCE_PROMPT_CACHING_5M") or self.is_on("ENABLE_PROMPT_CACHING_1H")
        return is_forced or bool(self.setting("promptCacheTtl").text())

    @property
    def default_model(self) -> str:
        return self.model_for(self.variable("ANTHROPIC_MODEL") or self.setting("model").text())

    def model_for(self, name: str) -> str:
        """What an alias has been pointed at. Any other name stays as it is."""
        alias = normalise(name)
        family = ALIASES.get(alias, alias)
        if family not in FAMILIES:
            return name
        return self.variable(f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL") or name

    @property
    def available_models(self) -> list[str] | None:
        """The lists of all files, joined. None if any model may run."""
        available = None
        for settings in self.in_force.values():
            listed = Payload(settings)["availableModels"]
            if isinstance(listed.value, list):
                available = (available or []) + [entry.text() for entry in listed.each()]
        return available

    def allows(self, model: str) -> bool:
        available = self.available_models
        if available is None:
            return True
        name = normalise(model)
        for entry in available:
            if entry == family_of(name) or normalise(self.model_for(entry)) == name:
                return True
            if name.startswith(f"{normalise(entry)}-"):
                return True
        return False

    @property
    def compacts_by_itself(self) -> bool:
        is_off = self.is_on("DISABLE_AUTO_COMPACT") or self.setting("autoCompactEnabled").value is False
        return not is_off

    @property
    def compact_window(self) -> float:
        """In tokens, or 0 if it is left to the client."""
        tokens = self.variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")
        if tokens.isdecimal():
            return float(tokens)
        return self.setting("autoCompactWindow").amount()

    @property
    def compact_share(self) -> float:
        """How full that window may get, or 0 if it is left to the client."""
        percent = self.variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")
        if percent.isdecimal() and int(percent) <= 100:
            return int(percent) / 100
        return 0
