from django.apps import AppConfig


class WorldConfig(AppConfig):
    name = "tables.world"

    def ready(self) -> None:
        from tables.play.log import projections
        from tables.world import from_play

        projections.written.connect(from_play.follow)
