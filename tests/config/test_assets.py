import pytest

from config.server import assets


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/moon.svg").write_text("<svg/>")
    (tmp_path / "source/sky.css").write_text('body { background: url("moon.svg") }' * 20)
    return tmp_path / "source"


def collected(source):
    target = source.parent / "static" / assets.fingerprint(source)
    assets.collect(source, target)
    return target


def test_a_stylesheet_is_renamed_when_what_it_points_to_changes(source):
    (before,) = collected(source).glob("sky.*.css")
    (source / "moon.svg").write_text("<svg></svg>")
    (after,) = collected(source).glob("sky.*.css")
    assert before.name != after.name
    assert next(after.parent.glob("moon.*.svg")).name in after.read_text()


def test_a_bundle_is_its_parts_in_order_and_is_hashed_like_any_file(source):
    (source / "first.js").write_text("first() // no semicolon, no new line")
    (source / "second.js").write_text("  // a whole line, which is left out\n(second)()")
    (source / "bundles.toml").write_text('"all.js" = ["first.js", "second.js"]\n"all.css" = ["sky.css"]')
    built = collected(source)
    assert next(built.glob("all.*.js")).read_text() == "first() // no semicolon, no new line\n;\n(second)()"
    assert next(built.glob("moon.*.svg")).name in next(built.glob("all.*.css")).read_text()
    assert not list(built.glob("bundles*"))


def test_a_version_is_built_once(source):
    marker = collected(source) / "marker"
    marker.touch()
    collected(source)
    assert marker.exists()


def test_old_versions_do_not_pile_up(source):
    for version in range(assets.VERSIONS_KEPT + 2):
        (source / "moon.svg").write_text(f"<svg id='{version}'/>")
        latest = collected(source)
    assert latest.is_dir()
    assert len(list(latest.parent.iterdir())) == assets.VERSIONS_KEPT


def test_a_failed_build_leaves_nothing_to_serve(source):
    (source / "moon.svg").unlink()
    with pytest.raises(ValueError, match=r"moon\.svg"):
        collected(source)
    assert list((source.parent / "static").iterdir()) == []
