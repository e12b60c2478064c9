"""Claude Code's rules, hooks and imports that begin with `~/` still work after a move."""

import harness
import pytest
from agents import Claude, write

SECRETS = {
    "user.txt": "denied in the user's settings",
    "project.txt": "denied in the project's settings",
    "full.txt": "denied by its full path",
}


@pytest.mark.usefixtures("no_network")
@pytest.mark.parametrize(
    "place", ["home/store", "srv/store", "home/my store [2] (b)", "srv/my store [2] (b)"]
)
def test_a_move(tmp_path, place):
    home, old, new = tmp_path / "home", tmp_path / "home/code/shop", tmp_path / place
    for folder in (old, tmp_path / "srv", tmp_path / "tmp"):
        folder.mkdir(parents=True)
    for name, text in (SECRETS | {"open.txt": "free to read", "notes.md": "imported"}).items():
        write(old / name, f"This is {text}.")
    write(old / "hook.sh", '#!/bin/sh\necho "hooked by $0"\n', 0o755)
    hook = {"type": "command", "command": "~/code/shop/hook.sh"}
    settings = {"permissions": {"deny": ["Read(~/code/shop/user.txt)", f"Read(/{old}/full.txt)"]}}
    write(
        home / ".claude/settings.json", settings | {"hooks": {"SessionStart": [{"hooks": [hook]}]}}
    )
    write(
        old / ".claude/settings.json", {"permissions": {"deny": ["Read(~/code/shop/project.txt)"]}}
    )
    write(home / ".claude/CLAUDE.md", "See @~/code/shop/notes.md\n")
    claude = Claude(home)

    def check(project):
        reads = "".join(f"\nread-file {project / name}\n" for name in [*SECRETS, "open.txt"])
        sent = claude.run(project, *claude.start, f"Please:{reads}")
        assert [text for text in SECRETS.values() if text in sent] == []
        wanted = ["This is free to read.", "This is imported.", f"hooked by {project}/hook.sh"]
        assert [text for text in wanted if text not in sent] == []

    check(old)
    harness.run("paths_migrate", old, new, "--all", "--move", env=claude.environment())
    check(new)
