"""`smallhours`, killed as by kill -9 just before the first statement that matches KILL_AT."""

import os
import re
import signal

from django.db.backends.signals import connection_created

from config.cli import main


def watch(execute, sql, params, many, context):
    if re.search(os.environ["KILL_AT"], f"{sql} {params}", re.S):
        os.kill(os.getpid(), signal.SIGKILL)
    return execute(sql, params, many, context)


connection_created.connect(lambda connection, **_: connection.execute_wrappers.append(watch), weak=False)
main(prog_name="smallhours")
