"""The summary's file. It is written under the lock, and read without."""

import zlib

from claude_task.model.limits.pace import Basis
from claude_task.model.limits.rules import Lift, Rules, Setting
from claude_task.model.summary import Banner, Hold, Rates, Summary
from claude_task.store import files
from claude_task.store.files import Fields
from claude_task.store.home import Home
from claude_task.store.sessions import levels_from

FILE = "summary.json"


def load_summary(home: Home) -> Summary:
    return files.load(home.file(FILE), _summary, "summary") or Summary()


def save_summary(home: Home, summary: Summary) -> None:
    banners = {}
    for session, banner in summary.banners.items():
        banners[session] = banner._asdict()
    files.save(home.file(FILE), summary._asdict() | {"banners": banners})


def config_checksum(home: Home) -> int:
    return zlib.crc32(files.read(home.config) or b"")


def _rules(settings: Fields, lifts: Fields) -> Rules:
    rules = Rules({}, {})
    for name, setting in settings.items():
        rules.settings[name] = Setting(*setting)
    for purse, by_limit in lifts.items():
        rules.lifts[purse] = {name: Lift(*lift) for name, lift in by_limit.items()}
    return rules


def _summary(fields: Fields) -> Summary:
    banners = {}
    for session, banner in fields.pop("banners").items():
        banner["readings"] = levels_from(banner["readings"])
        banners[session] = Banner(**banner)
    accounts = {}
    for account_id, rates in fields.pop("accounts").items():
        accounts[account_id] = Rates(*rates)
    bases = {}
    for account_id, basis in fields.pop("bases", {}).items():
        bases[account_id] = Basis(*basis)
    holds = {}
    for workflow, hold in fields.pop("holds", {}).items():
        holds[workflow] = Hold(*hold)
    rules = _rules(*fields.pop("rules", Rules()))
    return Summary(**fields, rules=rules, accounts=accounts, bases=bases, banners=banners, holds=holds)
