"""What the editor does to a site file, and who may ask for it."""

import asyncio
import codecs
from contextlib import closing

import aiohttp
import pytest

from musher.base.files.documents import Documents, InputError
from musher.console.access import prepare
from musher.console.editor_routes import EditorRoutes
from musher.console.server import ConsoleServer
from musher.console.site_draft import ItemKind, SiteDraft
from musher.sim.scenario import load_scenario
from musher.site.site_file import load_site

SQUARE = {"polygon": [[1, 1], [2, 1], [2, 2], [1, 2]]}
YARD = """\
# The yard.
bounds: [[-5, -5], [9, 9]]
places:
  gate: {x: 4, y: 0}  # by the road
forbidden:
  # since May
  - {name: pit, circle: {x: 5, y: 5, radius: 1}, hours: 22:00-06:00}
"""


def draft_of(folder, content=YARD):
    path = folder / "yard.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return SiteDraft(str(path), folder / "copy.yaml")


@pytest.mark.parametrize("content", [YARD, codecs.BOM_UTF8 + YARD.replace("\n", "\r\n").encode()])
@pytest.mark.parametrize("name", ["no", "12", "a: b #c", "Lager Süd", "it's"])
def test_a_change_keeps_the_rest_of_the_file_and_a_name_stays_text(tmp_path, content, name):
    draft = draft_of(tmp_path, content)
    before = draft.site()
    draft.add(ItemKind.FORBIDDEN, name, SQUARE)
    site = load_site(str(draft.path), Documents())
    assert (site.zones[0], site.zones[1].name, site.places) == (before.zones[0], name, before.places)
    assert all(comment in draft.path.read_text("utf-8") for comment in ("# The yard.", "# by the road", "# since May"))


def test_a_scenario_s_own_site_is_changed_where_it_stands_and_can_be_emptied_and_filled_again(tmp_path):
    indented = "".join(f"  {line}\n" for line in YARD.splitlines())
    draft = draft_of(tmp_path, f"site:\n{indented}script:\n  - say: go to the gate\n")
    assert [draft.remove(ItemKind.FORBIDDEN, 0), draft.remove(ItemKind.PLACE, 0), draft.items()] == ["pit", "gate", []]
    site = draft.add(ItemKind.PLACE, "well", {"x": 1, "y": 1})
    assert ([place.name for place in site.places], site.zones) == (["well"], ())
    assert "say: go to the gate" in draft.path.read_text()


def test_a_shipped_site_is_copied_and_never_changed(tmp_path):
    shipped = Documents().locate("patrol", "scenarios")
    SiteDraft(shipped, tmp_path / "site.yaml").add(ItemKind.SLOW, "ramp", SQUARE | {"speed": 0.2})
    copy, original = (load_site(name, Documents()) for name in (str(tmp_path / "site.yaml"), shipped))
    assert (copy.zones, len(copy.rules), original.rules) == (original.zones, 1, ())


@pytest.mark.parametrize(
    ("kind", "name", "fields", "cause"),
    [
        (ItemKind.FORBIDDEN, "Pit", SQUARE, "already"),
        (ItemKind.FORBIDDEN, "far", {"polygon": [[50, 50], [51, 50], [51, 51]]}, "outside"),
        (ItemKind.FORBIDDEN, "bow", {"polygon": [[0, 0], [1, 1], [1, 0], [0, 1]]}, "cross"),
        (ItemKind.SLOW, "crawl", SQUARE | {"speed": 0.001}, "0.05"),
        (ItemKind.PLACE, "away", {"x": 50, "y": 0}, "bounds"),
    ],
)
def test_what_check_would_not_accept_is_refused_and_the_file_is_untouched(tmp_path, kind, name, fields, cause):
    draft = draft_of(tmp_path)
    with pytest.raises(InputError, match=cause):
        draft.add(kind, name, fields)
    assert [path.read_text() for path in tmp_path.iterdir()] == [YARD]


@pytest.mark.parametrize(
    ("more", "headers", "status"),
    [
        ({"confirmed": True}, {}, 200),
        ({}, {}, 422),
        ({"confirmed": True, "version": "of the file before another changed it"}, {}, 422),
        ({"confirmed": True}, {"Origin": "http://other.invalid"}, 403),
    ],
)
def test_a_removal_must_be_confirmed_up_to_date_and_from_the_page_itself(tmp_path, husky, more, headers, status):
    draft = draft_of(tmp_path)
    address, url = prepare("0")

    async def post():
        change = {"remove": "forbidden", "index": 0, "version": draft.version} | more
        async with aiohttp.ClientSession() as session:
            return (await session.post(f"{url}site", json=change, headers=headers)).status

    with closing(ConsoleServer(address, {}, editor=EditorRoutes(lambda: draft, husky))):
        assert (asyncio.run(post()), bool(draft.site().zones)) == (status, status != 200)


def test_a_site_is_not_run_with_the_robot_on_its_edge(tmp_path):
    draft = draft_of(tmp_path, "bounds: [[0, 0], [9, 9]]")
    with pytest.raises(InputError, match="a place called start"):
        load_scenario(str(draft.path), Documents())
    draft.add(ItemKind.PLACE, "Start", {"x": 2, "y": 3})
    assert load_scenario(str(draft.path), Documents()).start_pose.y == 3
