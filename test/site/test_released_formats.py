"""Files that a release wrote must open whole."""

from musher.base.files.documents import Documents
from musher.base.messages.world import Place, Point2D
from musher.site.site_file import load_additions

ADDED_IN_FORMAT_1 = """\
# Added to the site while the robot ran. Edit it only while it does not.
format: 1
version: 3
places:
  home: {x: -0.02, y: 0.02}
forbidden:
- name: within 1 m of (0, 3)
  circle: {x: 0.0, y: 3.0, radius: 1.0}
"""


def test_added_zones_and_places_of_format_1_open_whole(tmp_path):
    (tmp_path / "site.added.yaml").write_text(ADDED_IN_FORMAT_1)
    added = load_additions(str(tmp_path / "site.added.yaml"), Documents())
    (zone,) = added.zones
    assert (zone.name, list(zone.points), zone.radius) == ("within 1 m of (0, 3)", [Point2D(0, 3)], 1)
    assert (added.version, list(added.places)) == (3, [Place("home", -0.02, 0.02)])
