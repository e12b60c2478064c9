"""The crontab and Compose's volumes are named, with commands that work."""

import pytest
from projects import AWKWARD, copy, migrate, tool, write

CRONTAB = """#!/bin/sh
[ -f "$0.table" ] || exit 1
if [ "$1" = -l ]; then cat "$0.table"; else cat > "$0.new" && mv "$0.new" "$0.table"; fi
"""


@pytest.fixture
def table(home, monkeypatch):
    write(home, {"stand-in/crontab": CRONTAB, "shop/job": "#!/bin/sh\necho sold"})
    for program in "stand-in/crontab", "shop/job":
        (home / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "stand-in"), prepend=":")
    return home / "stand-in/crontab.table"


def commands(report):
    return [leftover["command"] for leftover in report["leftovers"]]


@pytest.mark.parametrize("name", ["store", f"{AWKWARD}'s 5%"])
def test_each_job_is_mended_and_nothing_else(home, table, name):
    old, new = home / "shop", home / name
    others = f"# was in {old}\n\n 0 1 * * * {old}-api/job 'a\\n'\n"
    table.write_text(f"{others}0 3 * * * {old}/job\n@daily cd ~/shop && ./job\n")
    before = table.read_text()
    mending = commands(migrate(old, new, "--all", "--move"))
    assert len(mending) == 2 and table.read_text() == before
    table.write_text("MAILTO=ana\n" + before)
    for command in mending * 2:
        tool("sh", "-c", command, cwd="/")
    assert table.read_text().startswith("MAILTO=ana\n" + others)
    first, second = table.read_text().replace("\\%", "%").splitlines()[-2:]
    for job in first.removeprefix("0 3 * * * "), second.removeprefix("@daily "):
        assert tool("sh", "-c", job) == "sold"
    migrate(old, new, "--all", "--check")


def test_a_table_that_cannot_be_read_is_not_written(home, table):
    table.write_text(f"@daily {home}/shop/job\n")
    (command,) = commands(migrate(home / "shop", home / "store", "--all", "--move"))
    write(home, {"stand-in/crontab": '#!/bin/sh\n[ "$1" = -l ] && exit 1\ncat > "$0.table"'})
    tool("sh", "-c", command, code=1)
    assert table.read_text() == f"@daily {home}/shop/job\n"


def test_a_copy_leaves_both_to_its_original(home, table):
    table.write_text(f"@daily {home}/shop/job\n")
    write(home / "shop", {"compose.yaml": "volumes: {data: }\n"})
    assert commands(migrate(home / "shop", copy(home / "shop", home / "store"), "--all")) == []


def test_a_projects_own_crontab_is_not_run(home, table, monkeypatch):
    write(home, {"shop/bin/crontab": f"#!/bin/sh\necho > {home}/ran"})
    (home / "shop/bin/crontab").chmod(0o755)
    monkeypatch.setenv("PATH", f"shop/bin:{home}/shop/bin", prepend=":")
    table.write_text(f"@daily {home}/shop/job\n")
    assert len(commands(migrate(home / "shop", home / "store", "--all", "--move"))) == 1
    assert not (home / "ran").exists()


def test_compose_keeps_its_name(home):
    old, new = home / "My.Shop", home / AWKWARD
    write(old, {"compose.yaml": "services: {}\nvolumes:\n  data:\n", ".env": "A=1"})
    (command,) = commands(migrate(old, new, "--all", "--move"))
    tool("sh", "-c", command, cwd="/")
    assert (new / ".env").read_text() == "A=1\nCOMPOSE_PROJECT_NAME=myshop\n"
    migrate(old, new, "--all", "--check")


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"compose.yaml": "volumes: {data: }"}, "work/Shop"),
        ({"compose.yaml": "name: till\nvolumes: {data: }"}, "store"),
        ({"compose.yaml": "services:\n  db:\n    volumes: [./data:/d]"}, "store"),
        ({"db/compose.yaml": "volumes: {data: }"}, "store"),
    ],
)
def test_compose_is_named_only_if_volumes_would_be_lost(home, files, name):
    assert commands(migrate(write(home / "shop", files), home / name, "--all", "--move")) == []
