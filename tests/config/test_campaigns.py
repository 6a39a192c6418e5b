import os
import pty
import re
import subprocess
from contextlib import closing

from tests.support.processes import ROOT
from tests.support.seat import Seat, press_first_buttons
from tests.support.server import SMALLHOURS, clean_environment, smallhours


def seat_paths(result):
    assert result.returncode == 0, result.stderr
    return re.findall(r"/seat/\w+/", result.stdout)


def test_a_campaign_moves_from_sqlite_to_postgres_in_the_middle_of_a_night(
    start_embedded, start_on_postgres, sit, tmp_path
):
    old, new = start_embedded(), start_on_postgres()
    gail = sit(old)
    ann, ben = sit(old, "Ann", at=gail), sit(old, "Ben", at=gail)
    ann.say("/w Ben between us")
    press_first_buttons([gail, ann, ben], 25)
    file = tmp_path / "campaign.json"
    assert old.run("export", gail.path, file).stdout == f"Exported to {file}\n"
    links = seat_paths(new.run("import", file))
    assert len(links) == 3
    with closing(Seat(new.url)) as moved:
        moved.sit(moved.post(links[1]))
        assert new.run("export", moved.path, "-").stdout == file.read_text()
        assert "between us" in moved.get(f"{moved.path}history/log/").text
        assert (moved.page.log, moved.page.moves()) == (ann.load().log, ann.load().moves())
        moved.say("Still here")


def test_export_and_import_say_in_one_line_what_stopped_them(server, sit, tmp_path, refusal):
    table = sit(server).path
    folder = tmp_path / "kept"
    folder.mkdir()
    assert server.run("export", table, folder).returncode == 0
    (file,) = folder.iterdir()
    assert "exists already" in refusal(server.run("export", table, file))
    assert "Cannot write" in refusal(server.run("export", table, folder / "missing" / "campaign.json"))
    damaged = refusal(server.run("import", "-", answer=file.read_text()[:-9]))
    assert re.fullmatch("Error: This file is damaged or cut short: .* Nothing was imported.", damaged)


def test_the_operator_imports_a_file_that_is_too_large_to_upload(server, sit, tmp_path):
    file = tmp_path / "campaign.json"
    file.write_text(server.run("export", sit(server).path, "-").stdout + " " * 200_000_000)
    assert len(seat_paths(server.run("import", file))) == 1
    file.unlink()


def test_the_demo_makes_a_campaign_of_each_game_with_nights_to_read(start_embedded):
    server = start_embedded()
    links = seat_paths(smallhours("demo", "--data-dir", server.data_dir))
    assert len(links) == 8
    for link, title in ((links[0], "Family Only"), (links[-1], "Visiting Hours")):
        with closing(Seat(server.url)) as seat:
            seat.sit(seat.post(link))
            assert title in seat.get(f"{seat.path}history/nights/2/").text
            assert "<dt>" in seat.get(f"{seat.path}history/web/").text


def test_names_in_a_file_cannot_command_the_operators_terminal(server, sit):
    file = server.run("export", sit(server, "Gail").path, "-").stdout.replace("Gail", r"Ga\u001b]0;x\u0007\u009b2J\nil")
    outputs = [server.run("import", "-", answer=file).stdout, server.run("tables").stdout]
    for output in outputs:
        assert "Ga]0;x2J il’s" in output
        assert output.replace("\n", "").isprintable()


def test_an_import_prints_its_links_where_a_name_cannot_be_written(server, sit, tmp_path):
    file = tmp_path / "campaign.json"
    server.run("export", sit(server, "Ян").path, file)
    result = smallhours("import", file, "--data-dir", tmp_path / "data", env={"PYTHONIOENCODING": "latin-1"})
    assert len(seat_paths(result)) == 1
    assert "?? (host)" in result.stdout


def test_an_import_seats_nobody_and_names_each_gms_link(server, sit):
    gail = sit(server)
    sit(server, "Ben", at=gail)
    gail.play("set_role", seat=2, role="gm")
    printed = server.run("import", "-", answer=server.run("export", gail.path, "-").stdout).stdout
    links = {name: link for link, name in re.findall(r"(/seat/\w+/)  (\w+) \(host\)", printed)}
    assert list(links) == ["Gail", "Ben"]
    with closing(Seat(server.url)) as ben:
        assert "<bdi>Ben</bdi>’s seat" in ben.get(links["Ben"]).text


def test_an_import_shows_its_progress_on_a_terminal_and_none_to_a_script(server, sit, tmp_path):
    file = tmp_path / "campaign.json"
    assert server.run("export", sit(server).path, file).stderr == ""
    screen, terminal = pty.openpty()
    command = [*SMALLHOURS, "import", file, "--data-dir", server.data_dir]
    subprocess.run(command, cwd=ROOT, env=clean_environment() | server.env, stderr=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert re.findall(r"(?:Reading|Checking|Storing)[a-z ]*?(?= +\[#+\] +100%)", shown) == [
        "Reading the file",
        "Checking it",
        "Storing it",
    ]
