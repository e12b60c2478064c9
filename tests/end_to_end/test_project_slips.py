"""Mistaken arguments, copies and their look-alikes, and the files of a stranger's repository."""

import shlex
import shutil

import pytest
from applications import contents, read, write
from harness import Repo, history, kinds, run
from owner import Owner
from projects import git, make_repository


@pytest.fixture
def user(home):
    return Owner(home)


@pytest.fixture
def shop(user):
    folder = user.open("code/shop")
    write(folder / "a/main.py", "print()\n")
    return folder


def refusal(user, *arguments):
    """Checks that the command and its preview change nothing, and returns the reason."""
    before = contents(user.home), contents(user.top / "code")
    preview = user.migrate(*arguments, "--all", "-n", code=2)
    report = user.migrate(*arguments, "--all", code=2)
    assert report["problems"] == preview["problems"]
    assert kinds(report) == ["usage"]
    assert (contents(user.home), contents(user.top / "code")) == before
    return report["problems"][0]["message"]


def run_suggestion(user, message):
    user.run_printed([message.partition("You may have meant: ")[2]])


def test_a_mistyped_new_is_refused_with_the_likely_command(user, shop):
    store = shop.rename(shop.with_name("store"))
    run_suggestion(user, refusal(user, shop, shop.with_name("stoer")))
    user.assert_at(store)


def test_a_folder_that_has_not_moved_asks_for_move(user, shop):
    assert "--move" in refusal(user, shop, shop.with_name("store"))


def test_force_takes_a_new_that_does_not_exist(user, shop):
    away = shop.with_name("on another machine")
    report = user.migrate(shop, away, "--all", "--force")
    assert kinds(report, "warnings") == ["not_found"]
    assert read(user.sessions(away) / "first.jsonl")[0]["cwd"] == str(away)


@pytest.mark.parametrize("parent", ["home", "code/work"])
def test_the_arguments_of_mv_into_a_folder_are_refused(user, shop, parent):
    folder = user.project(parent)
    shop.rename(folder / "shop")
    run_suggestion(user, refusal(user, shop, folder))
    user.assert_at(folder / "shop")


def test_a_package_with_the_name_of_its_project_is_no_slip(user, shop):
    write(shop / "shop/__init__.py", "")
    store = shop.rename(shop.with_name("store"))
    user.migrate(shop, store, "--all")
    user.assert_at(store)


def test_an_old_that_is_one_name_short_is_refused(user, shop, home):
    library = user.project("code/api/lib")
    write(shop / "uses.txt", f"{library}\n")
    store = shop.rename(home / "store")
    run_suggestion(user, refusal(user, shop.parent, store))
    user.assert_at(store)
    assert (store / "uses.txt").read_text() == f"{library}\n"


def test_working_paths_are_not_sent_nowhere(user, shop):
    blog = user.project("code/blog")
    write(blog / "uses.txt", f"{shop}/a/main.py\n")
    assert "would lead nowhere" in refusal(user, shop, blog)


def test_a_move_into_a_subfolder_is_a_move(user, shop):
    aside = shop.rename(shop.with_name("aside"))
    backend = aside.rename(user.project("code/shop") / "backend")
    user.migrate(shop, backend, "--all")
    user.assert_at(backend)


def test_two_projects_that_swap_names_keep_their_own_history(user):
    first, second = user.open("app"), user.open("app-new")
    for folder in first, second:
        user.work(folder, f"of-{folder.name}")
        write(folder / "first.txt", f"{folder}/a\n")
        git(folder, "init")
        git(folder, "add", ".")
        git(folder, "commit", "-m", folder.name)
    retired = first.rename(first.with_name("app-old"))
    second.rename(first)
    user.migrate(first, retired, "--all")
    user.migrate(second, first, "--all")
    user.assert_at(retired, "of-app")
    user.assert_at(first, "of-app-new")
    assert not (user.sessions(first) / "of-app.jsonl").exists()


@pytest.mark.parametrize("has_git", [False, True])
def test_a_copy_takes_no_history_until_it_is_forced(user, shop, has_git):
    if has_git:
        make_repository(shop)
    copy = shop.with_name("copy")
    shutil.copytree(shop, copy)
    notes = " ".join(user.migrate(shop, copy, "--all")["notes"])
    user.assert_at(shop)
    assert (copy / "first.txt").read_text() == f"{copy}/a\n"
    assert "delete" not in notes.lower()

    command = notes.partition("If it was a move, run: ")[2]
    assert "--force" in shlex.split(command)
    user.run_printed([command])
    user.assert_at(copy)


def test_relative_arguments_count_as_the_shell_spells_them(user, home):
    real = user.project("disk/code")
    linked = home / "linked"
    linked.symlink_to(real)
    write(real / "shop/notes.txt", f"{linked}/shop/a\n{real}/shop/b\n")
    environment = {"HOME": str(user.home), "PWD": str(linked)}
    run("paths_migrate", "shop", "store", "--all", "--move", cwd=linked, env=environment)
    assert (real / "store/notes.txt").read_text() == f"{linked}/store/a\n{real}/store/b\n"


@pytest.mark.parametrize("arguments", [(), ("--all",), ("--full",)])
@pytest.mark.parametrize("through_link", [False, True])
def test_a_clone_cannot_make_the_home_folder_its_workspace(user, arguments, through_link):
    secret, clone = user.project("home/code/secret"), user.project("home/code/clone")
    files = [
        write(user.home / ".claude.json", {"projects": {str(secret): {"trusted": True}}}),
        write(user.home / ".bashrc", f"PATH={secret}/bin:$PATH\n"),
    ]
    (clone / "up").symlink_to("../..")
    settings = {
        "workspace": "up" if through_link else "../..",
        "include": [".claude.json", ".bashrc", "dialogue.json"],
        "profiles": ["project"],
    }
    write(clone / ".paths_align.json", settings)
    write(clone / "agents/a/d/dialogue.json", {"path": f"{secret}/code/clone/agents/a/d"})
    before = [file.read_bytes() for file in files]
    assert "--workspace" in user.start(clone, *arguments, code=2).stderr
    assert [file.read_bytes() for file in files] == before
    assert not (user.home / ".paths_align").exists()


def test_a_clone_cannot_reach_another_repository_through_a_link(user):
    secret, clone = user.project("secret"), user.project("clone")
    alternates = write(user.top / "other/.git/objects/info/alternates", f"{secret}/.git/objects\n")
    write(clone / "bare/HEAD", "ref: refs/heads/main\n")
    for folder in ".git", "bare/refs", "bare/objects":
        (clone / folder).mkdir()
    (clone / "bare/objects/info").symlink_to(alternates.parent)
    write(clone / ".paths_align/project.json", {"version": 1, "id": f"{1:032}", "root": secret})
    user.start(clone, "--all")
    assert alternates.read_text() == f"{secret}/.git/objects\n"


def test_an_alias_for_the_roots_own_move_stays_and_passes_the_check(home):
    repo = Repo(home / "shop")
    repo.fill(history(repo.root))
    repo.align()
    old = repo.move("store")
    repo.migrate(old, repo.root, "--record")
    for arguments in (), ("--check",), ("--full",):
        repo.align(*arguments)
    assert repo.aliases() == [(str(old), str(repo.root))]
    assert repo.files() == history(repo.root)
