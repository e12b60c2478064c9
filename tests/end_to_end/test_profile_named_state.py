"""State that tools name after a project's path: environments, undo files and trust."""

import base64
import hashlib

import pytest
from applications import User, contents, write


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def sha256(text):
    return hashlib.sha256(str(text).encode())


def short_hash(path):
    return base64.urlsafe_b64encode(sha256(path).digest()).decode()[:8]


def poetry_environment(user, project):
    return user.home / f".cache/pypoetry/virtualenvs/app-{short_hash(project)}-py3.12"


def install(environment, project):
    write(environment / "pyvenv.cfg", "home = /usr/bin\n")
    write(environment / "bin/app", f"#!{environment}/bin/python\nimport app\n")
    write(environment / "lib/python3.12/site-packages/app.pth", f"{project}/src\n")


def assert_installed(environment, project):
    # A long path moves from the first line to the second.
    assert f"{environment}/bin/python" in (environment / "bin/app").read_text()
    assert (environment / "lib/python3.12/site-packages/app.pth").read_text() == f"{project}/src\n"


@pytest.mark.parametrize("how", ["move", "repair"])
def test_poetry_with_a_project_below_and_one_that_depends_on_it(user, how):
    chosen = '[app-{}]\nminor = "3.12"\n'
    for project in (user.old, user.old / "api"):
        write(project / "pyproject.toml", "")
        install(poetry_environment(user, project), project)
    other = poetry_environment(user, "/code/till")
    install(other, user.old)
    table = write(other.with_name("envs.toml"), chosen.format(short_hash(user.old)))
    before = contents(user.home)
    getattr(user, how)()
    for project in (user.new, user.new / "api"):
        assert_installed(poetry_environment(user, project), project)
    assert_installed(other, user.new)
    assert table.read_text() == chosen.format(short_hash(user.new))
    user.undo()
    assert contents(user.home) == before


def test_two_environments_are_never_mixed(user):
    install(poetry_environment(user, user.old), user.old)
    fresh = write(poetry_environment(user, user.new) / "pyvenv.cfg", "")
    (leftover,) = user.repair()["leftovers"]
    assert leftover["command"] == f"poetry --directory '{user.new}' install"
    assert list(fresh.parent.iterdir()) == [fresh]


def test_pipenv(user):
    def environment(project, name):
        return user.home / f".local/share/virtualenvs/{name}-{short_hash(project / 'Pipfile')}"

    by_hand = user.home / ".local/share/virtualenvs/my-playground"
    for folder in (environment(user.old, "shop"), by_hand):
        install(folder, user.old)
        write(folder / ".project", str(user.old))
    user.move()
    for folder in (environment(user.new, "corner_store"), by_hand):
        assert_installed(folder, user.new)
        assert (folder / ".project").read_text() == str(user.new)


def test_neovim(user):
    state = user.top / "state/nvim"

    def undo_file(path):
        return state / "undo" / str(path).replace("/", "%")

    neighbour = user.old.with_name("shop2") / "a.c"
    for path in (user.old / "src/a.c", neighbour):
        write(undo_file(path), f"undo of {path}")
    # It need not hold a NUL, and each string has its length before it.
    marks = write(state / "shada/main.shada", f"\n {user.old}/src/a.c")
    (leftover,) = user.move()["leftovers"]
    assert leftover["path"] == str(marks)
    assert marks.read_text() == f"\n {user.old}/src/a.c"
    assert set(state.glob("undo/*")) == {undo_file(user.new / "src/a.c"), undo_file(neighbour)}
    assert undo_file(user.new / "src/a.c").read_text() == f"undo of {user.old}/src/a.c"


def allowance(user, file):
    digest = sha256(f"{file}\n{file.read_text()}").hexdigest()
    return user.home / ".local/share/direnv/allow" / digest


@pytest.mark.parametrize("how", ["move", "repair"])
def test_direnv_allows_only_what_it_allowed(user, how):
    for name in (".envrc", "plain/.envrc", "edited/.envrc"):
        file = write(user.old / name, f'export A="{user.old}/bin"\n' if name == ".envrc" else "")
        write(allowance(user, file), f"{file}\n")
    write(user.old / "edited/.envrc", "echo not seen yet\n")
    before = contents(user.home)
    getattr(user, how)()
    assert str(user.new) in (user.new / ".envrc").read_text()
    for name in (".envrc", "plain/.envrc"):
        assert allowance(user, user.new / name).read_text() == f"{user.new / name}\n"
    assert not allowance(user, user.new / "edited/.envrc").exists()
    user.undo()
    assert contents(user.home) == before


def test_mise(user):
    """The name is the one that mise 2026.4.3 gave this folder."""
    trusted = user.top / "state/mise/trusted-configs"
    trusted.mkdir(parents=True)
    (trusted / "code-shop-2c00d46d3d450645").symlink_to("/opt/code/shop")
    (trusted / "code-shop-by-another-rule").symlink_to("/opt/code/shop")
    report = user.migrate("/opt/code/shop", user.old, "--profile", "mise")
    (moved,) = set(trusted.iterdir()) - {trusted / "code-shop-by-another-rule"}
    assert (moved.name != "code-shop-2c00d46d3d450645", moved.readlink()) == (True, user.old)
    assert ["mise trust" in leftover["remedy"] for leftover in report["leftovers"]] == [True]
