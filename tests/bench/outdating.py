"""Leaves a database as a release with another shape of derived data would. It runs under the server's settings."""

import sys

from config.cli.startup import with_database


@with_database
def main():
    from tables.play.models import Rebuild, Snapshot

    Rebuild.objects.update(shape="earlier")
    Snapshot.objects.update(table='["earlier",{}]')


if __name__ == "__main__":
    main(sys.argv[1])
