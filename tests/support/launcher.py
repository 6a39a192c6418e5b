"""`smallhours` with loaded dice. Worker processes import this module too, so theirs are loaded as well."""

import os
from pathlib import Path

from django.conf import global_settings

from config.cli import main
from tables.play.log import chance
from tests.support.dice import LoadedDice

chance.source = LoadedDice(Path(os.environ["LOADED_DICE"]))
global_settings.NOTICE_STAND_INS = os.environ.get("STAND_INS", "").split()

if __name__ == "__main__":
    main(prog_name="smallhours")
