"""The `home` profile: the user's settings follow a project, whichever program they belong to."""

import base64
import hashlib
import os
import shlex
import sys

import pytest
from applications import contents, sql
from harness import kinds, needs_plain_user, run, snapshot
from projects import AWKWARD, align, changed, copy, git, make_repository, migrate, tool, write


@pytest.fixture
def ana(home, monkeypatch):
    """A home folder that does not hold the runs, so that it can be compared whole."""
    monkeypatch.setenv("HOME", str(home / "ana"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    write(home / "ana/code/shop", {"bin/sell": "#!/bin/sh\necho sold\n", "dots/inputrc": "sold"})
    (home / "ana/code/shop/bin/sell").chmod(0o755)
    return home / "ana"


@pytest.fixture
def old(ana):
    return ana / "code/shop"


@pytest.fixture
def new(ana):
    return ana / "work/clients/store"


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def naming(folder, names):
    return dict.fromkeys(names, f"{folder}/bin\n")


def outside(report, ana, field="files"):
    return sorted(os.path.relpath(each["path"], ana) for each in report[field])


SETTINGS = [
    ".config/unheard-of/settings",
    ".local/bin/show-history",
    ".local/share/unheard-of/places",
    ".ssh/config",
    ".unheard-of/conf.d/a",
    ".unheardrc",
    "bin/deploy",
]

NO_SETTINGS = [
    ".cache/tool/a",
    ".cargo/registry/src/a",
    ".cfg/HEAD",
    ".cfg/objects/a",
    ".cfg/refs/a",
    ".codex/worktrees/a/notes",
    ".config/chromium/Default/Preferences",
    ".config/new-browser/Default/Preferences",
    ".config/new-browser/Local State",
    ".config/tool/SECRET.json",
    ".gnupg/gpg.conf",
    ".local/lib/node_modules/a/index.js",
    ".local/lib/python3.11/site-packages/a/b.py",
    ".local/share/Trash/files/a",
    ".mozilla/firefox/a/user.js",
    ".ssh/authorized_keys",
    ".tool/built/CACHEDIR.TAG",
    ".tool/built/a",
    "Documents/a.txt",
    "notes.txt",
]


def test_settings_follow_and_nothing_else_changes_and_one_undo_restores_all(ana, old, new):
    write(ana, naming(old, SETTINGS + NO_SETTINGS))
    write(ana, {".codex/worktrees/a/.git": "gitdir: /srv/a/.git/worktrees/a\n"})
    before = contents(ana)
    assert outside(migrate(old, new, "--all", "--move", "--dry-run"), ana) == SETTINGS
    assert contents(ana) == before

    report = migrate(old, new, "--all", "--move")
    assert (outside(report, ana), report["leftovers"], report["kept"]) == (SETTINGS, [], [])
    assert {(ana / name).read_text() for name in SETTINGS} == {f"{new}/bin\n"}
    migrate(old, new, "--all", "--check")
    migrate("--undo", "--all", "--root", new)
    assert contents(ana) == before


def test_a_shell_starts_as_before_and_what_cannot_be_quoted_is_left(ana, old):
    new = ana / AWKWARD
    write(ana, {"dotfiles/bashrc": 'PATH=~/code/shop/bin:"$PATH"\n', "dotfiles/other": str(old)})
    write(ana, {".config/tool/jobs": f"nightly rm -rf {old}/dist\n"})
    link(ana / ".bashrc", "dotfiles/bashrc")
    report = migrate(old, new, "--all", "--move")
    assert tool("bash", "-c", ". ~/.bashrc; sell") == "sold"
    assert (ana / ".bashrc").is_symlink()
    assert outside(report, ana) == ["dotfiles/bashrc"]
    assert outside(report, ana, "leftovers") == [".config/tool/jobs"]
    migrate(old, new, "--all", "--check", code=1)


@pytest.mark.parametrize("is_moved", [False, True])
def test_links_lead_to_the_same_files(ana, old, new, is_moved):
    links = {
        ".local/bin/sell": old / "bin/sell",
        ".inputrc": "code/shop/dots/inputrc",
        ".config/dots": "../code/shop/dots",
        ".local/lib/node_modules/@ana/shop": "../../../../code/shop",
        "shop": old,
    }
    for name, target in links.items():
        link(ana / name, target)
    write(ana, {"code/shop/dots/paths": f"{old}/bin\n", "code/shop-2/a": f"{old}/bin\n"})
    link(ana / ".config/yarn/link/other", "../../../code/shop-2")
    targets = {name: (ana / name).resolve().relative_to(old) for name in links}
    if is_moved:
        new.parent.mkdir(parents=True)
        old.rename(new)
    before = contents(ana)
    report = migrate(old, new, "--all", *([] if is_moved else ["--move"]))
    assert sorted(changed(report)) == sorted(["dots/paths", *(str(ana / name) for name in links)])
    for name, target in links.items():
        assert (ana / name).resolve() == new / targets[name]
        assert (ana / name).readlink().is_absolute() == os.path.isabs(target)
    migrate("--undo", "--all")
    assert contents(ana) == before


@pytest.mark.parametrize("name", [".virtualenvs/a", "envs/a", "my-env"])
def test_an_editable_install_follows_and_its_record_stays_true(ana, old, new, name):
    def line(path, content):
        digest = base64.urlsafe_b64encode(hashlib.sha256(content.encode()).digest()).rstrip(b"=")
        return f"{path},sha256={digest.decode()},{len(content.encode())}\n"

    def installed(folder):
        files = {
            "shop.pth": f"{folder}/src\n",
            "shop-1.dist-info/direct_url.json": f'{{"url": "file://{folder}"}}',
        }
        return files | {"shop-1.dist-info/RECORD": "".join(line(*each) for each in files.items())}

    tool(sys.executable, "-m", "venv", "--without-pip", ana / name)
    packages = write(next((ana / name).glob("lib/*/site-packages")), installed(old))
    write(old, {"src/shop.py": "print(__file__)"})
    migrate(old, new, "--all", "--move")
    assert tool(ana / name / "bin/python", "-Bc", "import shop") == str(new / "src/shop.py")
    assert {path: (packages / path).read_text() for path in installed(new)} == installed(new)


def test_records_are_kept_and_databases_binary_and_large_files_are_left(ana, old, new):
    kept = [".bash_history", ".config/tool/fix.patch", ".local/state/tool/logs/a", ".tool/run.log"]
    write(ana, naming(old, kept))
    write(ana, {".tool/index": f"\0\1{old}\0", ".tool/large": "a\n" * 600_000 + f"{old}/bin\n"})
    for name, value in {"a.db": old / "bin", "other.db": ana}.items():
        sql(ana / ".tool" / name, "CREATE TABLE places (path, note)")
        sql(ana / ".tool" / name, "INSERT INTO places VALUES (?, 'x')", value)
    report = migrate(old, new, "--all", "--move")
    assert report["files"] == []
    assert outside(report, ana, "kept") == [name.removesuffix("/a") for name in kept]
    assert outside(report, ana, "leftovers") == [".tool/a.db", ".tool/index", ".tool/large"]
    assert kinds(report, "leftovers") == ["database", "binary file", "large file"]


def test_it_takes_what_an_agents_profile_does_not_name(ana, old, new):
    named = {".claude/settings.json": {"a": old}, ".claude/projects/-a/b/result.txt": str(old)}
    write(ana, named | naming(old, [".claude/hooks/guard.py"]))
    assert outside(migrate(old, new, "--profile", "home", "--move"), ana) == [
        ".claude/hooks/guard.py"
    ]


def test_when_the_home_folder_itself_is_renamed_each_file_has_one_owner(ana, monkeypatch):
    names = [".bashrc", ".claude/hooks/guard.sh", ".claude/rules/a.md", ".codex/notes"]
    write(ana, naming(ana, names))
    bo = ana.rename(ana.with_name("bo"))
    monkeypatch.setenv("HOME", str(bo))
    report = migrate(ana, bo, "--all")
    assert (changed(report), report["replacements"]) == (names, len(names))


def test_a_copy_changes_nothing_in_the_home_folder(ana, old):
    write(ana, naming(old, [".config/tool/a"]))
    link(ana / ".config/sell", old / "bin/sell")
    before = snapshot(ana / ".config")
    report = migrate(old, copy(old, ana / "code/copy"), "--all")
    assert snapshot(ana / ".config") == before
    assert "this is a copy" in report["notes"][0]


def test_without_the_users_word_it_needs_proof(ana, old):
    tool(sys.executable, "-m", "venv", "--without-pip", make_repository(old) / ".venv")
    write(ana, naming(old, [".toolrc"]))
    store = old.rename(ana / "store")
    assert kinds(align(store, "--all"), "warnings") == ["unproven"]
    assert (ana / ".toolrc").read_text() == f"{old}/bin\n"
    migrate(old, store, "--all")
    align(store.rename(ana / "mall"), "--all")
    assert (ana / ".toolrc").read_text() == f"{ana}/mall/bin\n"


def test_a_busy_file_stops_a_move_or_is_tried_again(ana, old):
    write(ana, naming(old, [".a", ".b", ".log"]))
    new = ana / "store"
    with open(ana / ".a", "a"), open(ana / ".log", "a"):
        assert kinds(migrate(old, new, "--all", "--move", code=2)) == ["busy"]
        make_repository(old).rename(new)
        assert outside(migrate(old, new, "--all", code=2), ana) == [".b"]
    assert outside(align(new, "--all"), ana) == [".a"]
    assert align(new, "--all")["files"] == []


def test_undo_names_a_file_that_has_changed_since_even_in_an_agents_folder(ana, old, new):
    write(ana, {".claude/settings.json": {"a": old}} | naming(old, [".claude/paths"]))
    migrate(old, new, "--all", "--move")
    write(ana, {".claude/paths": f"{new}/lib\n"})
    assert outside(migrate("--undo", "--all", code=2), ana, "problems") == [".claude/paths"]


@needs_plain_user
def test_what_cannot_be_read_is_a_warning_and_stops_no_move(ana, old, new):
    write(ana, {".docker/config.json": "{}", ".closed": ""})
    for name in ".docker", ".closed":
        (ana / name).chmod(0)
    report = migrate(old, new, "--all", "--move")
    (ana / ".docker").chmod(0o700)
    assert outside(report, ana, "warnings") == [".closed", ".docker"]


def test_variables_name_more_places_and_exclude_passes_over_some(ana, old, new, home, monkeypatch):
    write(home, naming(old, ["etc/tool/a", "relative/a", "ana/.a", "ana/.tool/b"]))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "etc"))
    monkeypatch.setenv("XDG_DATA_HOME", "relative")
    profiles = {each["name"]: each["homes"] for each in migrate("--profiles")["profiles"]}
    assert profiles["home"] == [str(ana), str(home / "etc")]
    report = migrate(old, new, "--all", "--move", "--exclude", "/.tool")
    assert outside(report, home) == ["ana/.a", "etc/tool/a"]


def test_git_keeps_its_identity_its_hooks_and_its_aliases(ana, old):
    new = ana / AWKWARD
    make_repository(old)
    write(ana, {".work": "[user]\nsigningKey = work\n"})
    git(ana, "config", "--global", f"includeIf.gitdir:{old}/.path", ana / ".work")
    git(ana, "config", "--global", "safe.directory", old)
    git(old, "config", "alias.sell", f"!{old}/bin/sell")
    git(old, "config", "commit.template", old / "README")
    write(old, {".git/hooks/post-commit": f"#!/bin/sh\n{old}/bin/sell > ~/ran\n"})
    (old / ".git/hooks/post-commit").chmod(0o755)
    link(old / ".git/hooks/pre-push", old / "bin/sell")
    assert migrate(old, new, "--all", "--move")["leftovers"] == []
    keys = ["user.signingKey", "safe.directory", "commit.template"]
    assert [git(new, "config", key) for key in keys] == ["work", str(new), str(new / "README")]
    assert git(new, "sell") == tool(new / ".git/hooks/pre-push") == "sold"
    git(new, "commit", "--allow-empty", "--message=More")
    assert (ana / "ran").read_text() == "sold\n"


def test_the_summary_says_what_changed_where_it_looked_and_what_is_left(ana, old):
    new = ana / AWKWARD
    write(ana, naming(old, [".toolrc"]))
    lines = run("paths_migrate", old, new, "--all", "--move", cwd=old / "bin").stdout.splitlines()
    assert lines[lines.index("1 file of these is outside the project:") + 1] == f"  {ana}/.toolrc"
    assert shlex.split(lines[-3].partition("Run: ")[2]) == ["cd", str(new / "bin")]
    assert lines[-2].startswith("Searched the project, ")
    assert f"your settings in {ana}" in lines[-2]
    assert lines[-1] == f"Nothing there still points at {old}."

    write(ana, {".index": f"\0{old}\0"})
    shown = run("paths_migrate", old, new, "--all", cwd=new).stdout
    assert shown.endswith(f"1 leftover still points at {old}; see above.\n")
    assert "Your shell" not in shown
    in_old_name = {**os.environ, "PWD": str(old)}
    assert "Your shell" in run("paths_migrate", old, new, "--all", cwd=new, env=in_old_name).stdout
