"""Scripts and environments, really run after their folder has moved."""

import os
import shlex
import subprocess
import sys

import pytest
from harness import kinds, needs_program
from kinds import AWKWARD, OLD, awkward_names, migrate, rewrite
from projects import UV

# Each line prints the old path, and then what follows it here.
SH = [
    ("show OLD", ""),
    ("show OLD/a", "/a"),
    ("show 'OLD/a b'", "/a b"),
    ('show "OLD/$N"', "/1"),
    ('show OLD/"$N"x', "/1x"),
    ("show \"/home\"/kim/'shop'/c", "/c"),
    ("show /home/kim/\\\nshop/d", "/d"),
    ('A=OLD/e; show "$A" # it\'s OLD', "/e"),
    ('export B="OLD"; show "${B}/f"', "/f"),
    ('show "${UNSET:-OLD/g}"', "/g"),
    ('C=${UNSET:-OLD/h}; show "$C"', "/h"),
    ('show "$(show "OLD/i")"', "/i"),
    ('show "$(case x in x) show OLD/j;; esac)"', "/j"),
    ("cat <<END\nOLD/$N\nEND", "/1"),
    ("cat <<-'END'\n\tOLD/$N\n\tEND", "/$N"),
    (": $((N << 2)); show OLD/k 2>&1", "/k"),
    ('for each in OLD/l; do show "$each"; done', "/l"),
    ("printf '%s\\n' OLD/n | cat", "/n"),
    ('F=OLD/m; show "OLD/${F#OLD/}"', "/m"),
]


def output_of(*command, **options):
    environment = {"PATH": os.defpath, "HOME": os.environ["HOME"], "LANG": "C.UTF-8"}
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment, check=False, **options
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def moves(folder, names, old=OLD):
    """Rewrites the folder for each name in turn, so each result is also read as an old path."""
    for new in (f"/srv/{name}" for name in names):
        migrate(folder, old, new)
        yield (old := new)


@needs_program("bash", "zsh")
def test_a_real_shell_sees_the_new_path(repo):
    script = repo.workspace / "run.sh"
    lines = [line.replace("OLD", OLD) for line, _ in SH]
    script.write_text("show() { printf '%s\\n' \"$@\"; }; N=1\n" + "\n".join(lines))
    for new in moves(repo.workspace, awkward_names(seed=4, count=12)):
        for shell in ("sh", "bash", "zsh"):
            assert output_of(shell, script) == [new + rest for _, rest in SH], script.read_text()


def test_a_script_for_an_inner_shell_is_quoted_for_both(repo):
    script = repo.workspace / "hooks/pre-commit"
    text = f"sh -c 'printf \"%s\\n\" {OLD}/a'\neval printf '%s' {OLD}/b\n"
    rewrite(repo.workspace, "hooks/pre-commit", text, new="/srv/R&D shop")
    assert output_of("sh", script) == ["/srv/R&D shop/a", "/srv/R&D shop/b"]


@pytest.mark.parametrize(
    "line",
    [
        'D=OLD; E="$D/x"; cd $E',
        "sed 's|x|OLD|' file",
        "ssh host ls OLD",
        "cat >clean.sh <<END\nset -e\nrm -r OLD/dist\nEND",
        "cat <<END | crontab -\n@daily OLD/sync\nEND",
        "echo 'export PATH=OLD/bin' >>rc",
        "echo rm -r OLD/dist | sh",
        'export CFLAGS="-IOLD/include"',
        "make CFLAGS=-IOLD/include",
        "export EDITOR=OLD/edit",
        "PROMPT_COMMAND=OLD/prompt",
        "GIT_SSH_COMMAND='ssh -i OLD/key' git fetch",
        "concurrently 'OLD/serve --watch'",
        "sh <<END\ncd OLD\nEND",
        "cd OLD; echo 'never closed",
    ],
)
def test_a_path_that_quotes_cannot_save_is_refused(repo, line):
    text = line.replace("OLD", OLD)
    after, report = rewrite(repo.workspace, "a.sh", text, new="/srv/R&D shop", code=2)
    assert (after.decode(), kinds(report)) == (text, ["unsafe_command"])
    assert rewrite(repo.workspace, "a.sh", text)[0].decode() == line.replace("OLD", "/srv/store")


def test_the_command_of_a_completion_is_quoted_for_both_readings(repo):
    text = f"complete -C {OLD}/run tool\n"
    after, _ = rewrite(repo.workspace, "a.sh", text, new="/srv/my shop")
    stored = shlex.split(after.decode())[2]
    assert shlex.split(stored) == ["/srv/my shop/run"]


def test_the_far_side_of_a_copy_has_not_moved(repo):
    text = f"rsync -a --delete HERE/ backup:{OLD}/\nscp kim@backup:{OLD}/a HERE\n"
    after, report = rewrite(repo.workspace, "a.sh", text.replace("HERE", OLD))
    assert (after.decode(), report["near_misses"]) == (text.replace("HERE", "/srv/store"), 2)


def test_a_shell_reads_the_new_path_from_dotenv(repo):
    file = repo.workspace / ".env"
    values = ["OLD", '"OLD/b"', "'OLD/c'", "OLD/$N # note", '"OLD/${N}"', "${UNSET:-OLD/f}"]
    lines = [f"export V{n}={value}".replace("OLD", OLD) for n, value in enumerate(values)]
    file.write_text("\n".join(["N=1", *lines]))
    for new in moves(repo.workspace, awkward_names(seed=5, count=6)):
        seen = output_of("sh", "-c", '. "$0"; printenv V0 V1 V2 V3 V4 V5', file)
        assert seen == [new + rest for rest in ["", "/b", "/c", "/1", "/1", "/f"]], file.read_text()


@pytest.mark.parametrize("coding", ["utf-8", "latin-1"])
def test_python_reads_the_new_path_from_its_strings(repo, coding):
    file = repo.workspace / "finder.py"
    strings = ["'OLD'", '"OLD"', "r'OLD'", "'''OLD'''", "f'OLD/{1}'[:-2]", "b'OLD'.decode()"]
    lines = [f"print({string})  # it's here".replace("OLD", OLD) for string in strings]
    file.write_text("\n".join([f"# coding: {coding}", *lines]))
    for new in moves(repo.workspace, awkward_names(seed=6, count=4)):
        assert output_of(sys.executable, "-Werror", file) == [new] * len(strings), file.read_text()


PROGRAMS = {
    "plain": "#!{}/bin/python\nprint('ran')\n",
    "flag": "#!{}/bin/python -O\nfrom __future__ import annotations\nassert 0\nprint('ran')\n",
    "coding": "#!{}/bin/python\n# coding: latin-1\nprint('ran' * (len('é') - 1))\n",
    "docstring": '#!{}/bin/python\n"""ran"""\nfrom __future__ import annotations\nprint(__doc__)\n',
    "shell": "#!{}/bin/sh -e\necho ran\n",
}


def test_a_script_still_starts(home):
    folder = home / "shop"
    (folder / "bin").mkdir(parents=True)
    (folder / "bin/python").symlink_to(sys.executable)
    (folder / "bin/sh").symlink_to("/bin/sh")
    for first in (AWKWARD[0], "it's $5", "l" * 120):
        for name, text in PROGRAMS.items():
            (folder / name).write_text(text.format(folder))
            (folder / name).chmod(0o755)
        for name in (first, '1% "x" `y`', "shop"):
            old, folder = folder, folder.rename(home / name)
            migrate(folder, old, folder)
            for program in PROGRAMS:
                assert output_of(folder / program) == ["ran"], (folder / program).read_text()


ACTIVATE = {
    "sh": '. "$0"/activate; python -c "$1"',
    "fish": "source $argv[1]/activate.fish; python -c $argv[2]",
    "tcsh": "set prompt=x; source $1:q/activate.csh; python -c $2:q",
}


@pytest.mark.parametrize(
    "shell", [pytest.param(each, marks=needs_program(each)) for each in ACTIVATE]
)
@pytest.mark.parametrize("maker", ["venv", pytest.param("uv", marks=needs_program(UV or "uv"))])
def test_an_environment_activates_where_it_now_is(home, maker, shell):
    folder = home / "shop"
    if maker == "venv":
        output_of(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    else:
        output_of(UV, "venv", "-q", "--offline", "-p", sys.executable, folder / "env")
    code = "import os, sys; print(os.environ['VIRTUAL_ENV']); print(sys.prefix)"
    for name in (AWKWARD[0], "it's $5 100%", "plain"):
        old, folder = folder, folder.rename(home / name)
        migrate(folder, old, folder)
        seen = output_of(shell, "-c", ACTIVATE[shell], folder / "env/bin", code)
        assert seen == [str(folder / "env")] * 2


@needs_program("make")
def test_a_makefiles_commands_still_run(home):
    folder = home / "shop"
    folder.mkdir()
    (folder / "Makefile").write_text(f"all:\n\t@cd {folder} && pwd\n")
    for name in (AWKWARD[0], "it's #1", "plain"):
        old, folder = folder, folder.rename(home / name)
        migrate(folder, old, folder)
        assert output_of("make", cwd=folder) == [str(folder)]


@needs_program("cmake", "cc", "make", "ninja")
@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_a_cmake_build_goes_on(home, generator):
    folder = home / "shop"
    folder.mkdir()
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(a C)\nadd_executable(a a.c)\n"
    )
    (folder / "a.c").write_text('#include <stdio.h>\n#include "a.h"\nint main() { puts(NAME); }\n')
    (folder / "a.h").write_text('#define NAME "shop"\n')
    output_of("cmake", "-S", ".", "-B", "build", "-G", generator, cwd=folder)
    output_of("cmake", "--build", "build", cwd=folder)
    for name in ("plain", AWKWARD[0], "again"):
        old, folder = folder, folder.rename(home / name)
        migrate(folder, old, folder, code=None)
        if name == AWKWARD[0]:
            output_of("cmake", "-S", ".", "-B", "build", cwd=folder)
        (folder / "a.h").write_text(f'#define NAME "{name}"\n')
        output_of("cmake", "--build", "build", cwd=folder)
        assert output_of(folder / "build/a") == [name]
