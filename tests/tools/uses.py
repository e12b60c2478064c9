"""How each real tool is set up for a project, and how to tell that it still works.

Each script is bash, and starts in the project, $P. Its check must print "sold".
"""

from typing import NamedTuple


class Use(NamedTuple):
    set_up: str
    check: str
    needs_remedy: bool = False  # it works only after the printed commands


PRELUDE = r"""
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${@:2}" >>"$1"; }
program() { put "$1" '#!/bin/sh' 'echo sold'; chmod +x "$1"; }
package() {
  put "src/$1/__init__.py" 'def main(): print("sold")'
  put pyproject.toml '[project]' "name = '$1'" 'version = "1"' 'requires-python = ">=3.11"' \
    "scripts = {$1 = '$1:main'}" '[build-system]' 'requires = ["setuptools"]' \
    'build-backend = "setuptools.build_meta"'
}
"""

USES = {
    "git's identity": Use(
        """git init -q; git commit -q --allow-empty -m first; put ~/.work [user] name=sold
        git config --global "includeIf.gitdir:$P/.path" ~/.work""",
        "git var GIT_AUTHOR_IDENT",
    ),
    "git's hooks": Use(
        'program hooks/pre-commit; git config core.hooksPath "$P/hooks"',
        "git hook run pre-commit 2>&1",
    ),
    "a clone that borrows": Use(
        'git clone -q --reference "$P" "file://$P" ~/code/clone',
        "cd ~/code/clone; git fetch -q; git log >/dev/null; echo sold",
        needs_remedy=True,
    ),
    "bash": Use(
        """program bin/on-path; put ~/.bashrc 'PATH=$HOME/code/shop/bin:$PATH'
        put ~/.bashrc "alias s='cd $P'" """,
        "cd; bash -ic 's && on-path'",
    ),
    "a command's link": Use(
        'program bin/linked; mkdir -p ~/.local/bin; ln -s "$P/bin/linked" ~/.local/bin',
        "~/.local/bin/linked",
    ),
    "stow": Use("put dots/.inputrc sold; stow -t ~ dots", "cat ~/.inputrc"),
    "a relative link": Use("put ~/code/data sold; ln -s ../data data", "cat data"),
    "uv's tools": Use(
        "mkdir tool; cd tool; package tool; uv tool install -qe .", "cd; ~/.local/bin/tool"
    ),
    "Poetry": Use(
        "mkdir poem; cd poem; package poem; poetry install -q", "cd poem; poetry run poem"
    ),
    "Poetry's lock file": Use(
        """mkdir -p verse/part; cd verse/part; package part; cd ..
        put pyproject.toml '[tool.poetry]' 'package-mode = false' '[tool.poetry.dependencies]' \\
          'python = "^3.11"' "part = {path = '$P/verse/part'}"; poetry lock -q""",
        "cd verse; poetry check -q --lock && poetry lock -q --regenerate && echo sold",
        needs_remedy=True,
    ),
    "Pipenv": Use(
        "mkdir pipe; cd pipe; package pipe; pipenv run pip install -qe .",
        "cd pipe; pipenv run pipe",
    ),
    "conda": Use(
        'micromamba create -qy --offline --always-copy -p "$P/env" -f "$MAMBA_ROOT_PREFIX/list"',
        "env/bin/file -L /bin/sh | grep -q ELF && echo sold",
    ),
    "npm link": Use(
        """program js/cli; put js/package.json '{"name": "js", "version": "1.0.0", "bin": "cli"}'
        npm config set prefix ~/.local; cd js; npm link""",
        "~/.local/bin/js",
    ),
    "a neighbour in Go": Use(
        """put lib/go.mod 'module lib'; put lib/a.go 'package lib'; mkdir ~/code/app; cd ~/code/app
        put go.mod 'module app' 'require lib v0.0.0' 'replace lib => ../shop/lib'
        put a.go 'package app' 'import _ "lib"'""",
        "cd ~/code/app; go build && echo sold",
        needs_remedy=True,
    ),
    "CMake": Use(
        """put c/say.c 'const char *say(void) { return "sold"; }'
        put c/main.c 'int puts(const char *); const char *say(void); int main() { puts(say()); }'
        put c/CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' 'project(c C)' \\
          'add_library(say SHARED say.c)' 'add_executable(app main.c)' \\
          'target_link_libraries(app say)'
        cmake -S c -B build; cmake --build build""",
        "build/app",
        needs_remedy=True,
    ),
    "direnv": Use('put .envrc "export A=sold"; direnv allow', "direnv exec . printenv A"),
    "mise": Use("""put mise.toml [env] "A = 'sold'"; mise trust""", "mise env"),
    "zoxide": Use(
        'zoxide add "$P"', '[ "$(zoxide query --list)" = "$P" ] && echo sold', needs_remedy=True
    ),
    "systemd": Use(
        'program job; put ~/.config/systemd/user/a.service [Service] "ExecStart=$P/job"',
        "systemd-analyze --user verify ~/.config/systemd/user/a.service && echo sold",
    ),
    "Neovim's undo": Use(
        """put text sold; put ~/.config/nvim/init.vim 'set undofile'
        nvim --headless text +s/sold/gone/ +wq""",
        "nvim --headless text +undo '+w! $TMPDIR/seen' +q!; cat $TMPDIR/seen",
    ),
}
