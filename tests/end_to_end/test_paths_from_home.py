"""`~/` and `$HOME/` after a move, as the programs that expand them see it."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
from harness import needs_program, run
from kinds import awkward_names

# Each line prints the project's folder and then `/a`.
COMMANDS = [
    "show ~/code/shop/a",
    "show ~/'code/shop'/a",
    'show "$HOME/code/shop/a"',
    'show "$HOME"/code/shop/a',
    'show "${HOME}"/"code"/shop/a',
    "show $HOME/code/shop/a",
    'show "${HOME:?}/code/shop/a"',
    'A=~/code/shop; show "$A/a"',
    'B=/bin:~/code/shop/a; show "${B#*:}"',
    'show "${UNSET:-$HOME/code/shop/a}"',
    'show "$(show ~/code/shop/a)"',
    "eval 'show ~/code/shop/a'",
    'eval "show \\"\\$HOME/code/shop/a\\""',
    "cat <<END\n$HOME/code/shop/a\nEND",
]
SHOW = "show() { printf '%s\\n' \"$@\"; }\n"


@pytest.fixture
def user(home, monkeypatch):
    """A home folder with room beside it, and a project in it."""
    (home / "kim/code/shop").mkdir(parents=True)
    (home / "kim/.claude").mkdir()
    monkeypatch.setenv("HOME", str(home / "kim"))
    return home / "kim"


def move(old, new, code=0):
    done = run("paths_migrate", old, new, "--all", "--move", "--json", code=code)
    return json.loads(done.stdout)


def lines_of(*command):
    environment = {"PATH": os.defpath, "HOME": os.environ["HOME"], "LANG": "C.UTF-8"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@needs_program("bash", "dash", "zsh")
@pytest.mark.parametrize("name", ["store", *awkward_names(seed=7, count=3)])
@pytest.mark.parametrize("leaves_home", [False, True])
def test_shells_find_the_folder_from_a_script_and_a_hook(user, name, leaves_home):
    old, new = user / "code/shop", (user.parent if leaves_home else user) / name
    settings = user / ".claude/settings.json"
    (old / "run.sh").write_text(SHOW + "\n".join(COMMANDS) + "\n")
    settings.write_text(json.dumps({"hooks": {"Stop": [{"command": c} for c in COMMANDS]}}))
    move(old, new)
    hooks = "\n".join(hook["command"] for hook in json.loads(settings.read_text())["hooks"]["Stop"])
    assert (new / "run.sh").read_text() == f"{SHOW}{hooks}\n"
    assert ("~/" in hooks, str(user.parent) in hooks) == (not leaves_home, leaves_home)
    for shell in ("dash", "bash", "zsh"):
        assert lines_of(shell, new / "run.sh") == [f"{new}/a"] * len(COMMANDS), hooks


FILES = {
    "a.bat": (r"cd %USERPROFILE%\code\shop\a", r'cd "%USERPROFILE%\my store\a"'),
    "a.ps1": (r"cd $env:USERPROFILE\code\shop", r'cd "$env:USERPROFILE\my store"'),
    "b.ps1": (r"cd ${env:USERPROFILE}\code\shop", r'cd "${env:USERPROFILE}\my store"'),
    "c.ps1": ("cd ~/code/shop/a", "cd ~/my` store/a"),
    "a.nu": ("cd ~/code/shop/a", "cd `~/my store/a`"),
    "a.fish": ("cd ~/code/shop/a", 'cd ~/"my store/a"'),
    ".env": ("A=${HOME}/code/shop/a", 'A="${HOME}/my store/a"'),
    "a.py": ('expanduser("~/code/shop")', 'expanduser("~/my store")'),
    "a.json": ('["${userHome}/code/shop/a"]', '["${userHome}/my store/a"]'),
    "a.xml": ('<a b="$USER_HOME$/code/shop"/>', '<a b="$USER_HOME$/my store"/>'),
    "a.yml": ("a: ~/code/shop", "a: ~/my store"),
    "a.jsonl": ('{"a":"~\\/code\\/shop"}', '{"a":"~\\/my store"}'),
    "a.gitconfig": ('[includeIf "gitdir:~/code/shop/"]', '[includeIf "gitdir:~/my store/"]'),
    "b.sh": ("scp ~/code/shop/a host:~/code/shop", 'scp ~/"my store/a" host:~/code/shop'),
    "c.sh": ("ssh host ls '~/code/shop'", "ssh host ls '~/code/shop'"),
}


def test_each_kind_of_file_keeps_its_sign(user):
    old, new = user / "code/shop", user / "my store"
    for name, (before, _) in FILES.items():
        (old / name).write_text(before + "\n")
    move(old, new)
    after = {name: (new / name).read_text().rstrip() for name in FILES}
    assert after == {name: wanted for name, (_, wanted) in FILES.items()}


def test_a_database_is_rewritten_and_a_binary_file_is_named(user):
    old, new = user / "code/shop", user / "store"
    with closing(sqlite3.connect(old / "a.db")) as database, database:
        database.execute("CREATE TABLE t AS SELECT '~/code/shop/a' AS path")
    (old / "a.bin").write_bytes(b"\x00\x01$HOME/code/shop/a\x00")
    report = move(old, new)
    with closing(sqlite3.connect(new / "a.db")) as database:
        assert database.execute("SELECT path FROM t").fetchall() == [("~/store/a",)]
    assert [os.path.basename(each["path"]) for each in report["leftovers"]] == ["a.bin"]


def test_a_tilde_that_quotes_would_silence_is_left_and_named(user):
    old, new = user / "code/shop", user / "my store"
    (old / ".env").write_text("A=~/code/shop\n")
    old.rename(new)
    done = run("paths_migrate", old, new, "--all", code=None)
    assert (new / ".env").read_text() == "A=~/code/shop\n"
    assert ".env" in done.stdout + done.stderr


def test_they_stay_when_the_home_folder_itself_has_moved(user):
    (user / "code/shop/run.sh").write_text("cd ~/code/shop /home/former/code/shop\n")
    run("paths_migrate", "/home/former", user, "--all")
    assert (user / "code/shop/run.sh").read_text() == f"cd ~/code/shop {user}/code/shop\n"


def test_claude_codes_rules_and_imports_outside_the_home_folder(user):
    old, new = user / "code/shop", user.parent / "my store"
    (old / ".claude").mkdir()
    for folder in (user, old):
        (folder / ".claude/settings.json").write_text('{"deny":["Read(~/code/shop/.env)"]}')
        (folder / ".claude/CLAUDE.md").write_text("See @~/code/shop/a.md\n")
    move(old, new)
    for folder in (user, new):
        assert (folder / ".claude/settings.json").read_text() == f'{{"deny":["Read(/{new}/.env)"]}}'
        assert (folder / ".claude/CLAUDE.md").read_text() == f"See @{new.parent}/my\\ store/a.md\n"
