"""Each dialect's sample moves to awkward names and on again, and its real reader says what it sees.

Every line of a sample that has OLD in it gives one path. That must be exactly NEW, or the line must
be named in a problem and give what it gave before.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from harness import needs_program, run
from kinds import OLD, awkward_names, migrate

WINDOWS = "C:\\users\\New temp"
NAMES = [f"/srv/{name}" for name in ["my store", *awkward_names(seed=21, count=5)]] + [WINDOWS]
# The system's own first: a version manager's stand-in does not work without its home folder.
PROGRAMS = os.defpath + os.pathsep + os.environ["PATH"]


def output_of(folder, *command, **variables):
    environment = {"PATH": os.defpath, "HOME": str(folder), "LANG": "C.UTF-8", **variables}
    command = [shutil.which(command[0], path=PROGRAMS), *command[1:]]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return (done.stdout or done.stderr).decode()


def program(name, frame, *commands):
    """Joins all states of a sample into one program, since a compiler is slow to start."""

    def read(folder, texts):
        (folder / name).write_text(frame.replace("BODY", "\n".join(texts)))
        *building, last = (command.split() for command in commands)
        for command in building:
            output_of(folder, *command)
        last[0] = str(folder / last[0]) if last[0].startswith("./") else last[0]
        return output_of(folder, *last).splitlines()

    return read


def one_by_one(name, read_one):
    def read(folder, texts):
        paths = []
        for text in texts:
            (folder / name).write_text(text)
            paths += read_one(folder)
        return paths

    return read


def read_properties(folder, texts):
    for number, text in enumerate(texts):
        (folder / f"{number}.properties").write_text(text)
    body = f"""for (int i = 0; i < {len(texts)}; ++i) {{
      var all = new java.util.Properties();
      all.load(new java.io.FileInputStream(i + ".properties"));
      for (var value : new java.util.TreeMap<>(all).values()) p((String) value); }}"""
    return JAVA(folder, [body])


def read_unit(folder):
    dump = output_of(folder, "systemd-analyze", "verify", "a.service", SYSTEMD_LOG_LEVEL="debug")
    (directory,) = re.findall(r"\tWorkingDirectory: (.*)", dump)
    variables = re.findall(r"\tEnvironment: \w+=(.*)", dump)
    # The dump quotes for a shell, and shows `$$` as it stands until the command runs.
    lines = re.findall(r"\tCommand Line: /bin/echo (.*)", dump)
    words = [output_of(folder, "sh", "-c", f"printf %s {line}") for line in lines]
    return [directory, *variables, *(word.replace("$$", "$") for word in words)]


def read_desktop_entry(folder):
    return output_of(folder, "gio", "launch", str(folder / "a.desktop")).splitlines()


def read_crontab(folder):
    """cron runs no job on demand. It hands each to sh, up to a `%` that has no backslash."""
    lines = (folder / "crontab").read_text().splitlines()
    jobs = [line.split(None, 1 if line[0] == "@" else 5)[-1] for line in lines]
    script = "\n".join(re.split(r"(?<!\\)%", job)[0].replace("\\%", "%") for job in jobs)
    return output_of(folder, "sh", "-c", 'p() { printf "%s\\n" "$@"; }\n' + script).splitlines()


def read_go_mod(folder):
    module = json.loads(output_of(folder, "go", "mod", "edit", "-json"))
    return [each["New"]["Path"] for each in module["Replace"]]


def read_package(folder):
    """npm hands a script to sh, and pnpm takes what follows `file:` as it stands."""
    package = json.loads((folder / "package.json").read_text())
    paths = output_of(folder, "sh", "-c", package["scripts"]["show"]).splitlines()
    return [*paths, package["dependencies"]["lib"].removeprefix("file:")]


def read_notebook(folder):
    code, shell = json.loads((folder / "a.ipynb").read_text())["cells"]
    printed = output_of(folder, sys.executable, "-Werror", "-c", "".join(code["source"]))
    return (printed + output_of(folder, "sh", "-c", shell["source"][1:])).splitlines()


@dataclass
class Dialect:
    name: str
    needs: str
    read: Callable
    sample: str
    may_leave: str = ""  # signs of NEW for which a line may stay
    has_windows: bool = True


JAVA = program(
    "A.java",
    "class A { static void p(String s) { System.out.println(s); }\n"
    "public static void main(String[] a) throws Exception {\nBODY\n} }",
    "java -XX:TieredStopAtLevel=1 A.java",
)
NODE = program("a.js", "const p = console.log;\nBODY", "node a.js")

DIALECTS = [
    Dialect(
        "a.c",
        "gcc",
        program("a.c", "#include <stdio.h>\nint main() {\nBODY\n}", "gcc -Werror a.c", "./a.out"),
        """(void)'"'; puts("OLD/a"); // it's
        /* " */ puts("\\x2fhome/kim/shop/a");
        printf("OLD/a"); puts("");""",
        may_leave="%",
    ),
    Dialect(
        "a.cpp",
        "g++",
        program("a.cpp", "#include <cstdio>\nint main() {\nBODY\n}", "g++ a.cpp", "./a.out"),
        """(void)1'000; std::puts("OLD/a");
        std::puts(R"(OLD/a)");
        std::puts(R"x(OLD/a)x");""",
    ),
    Dialect(
        "a.cs",
        "mcs mono",
        program(
            "a.cs",
            "using static System.Console; class A { static void Main() {\nBODY\n} }",
            "mcs -codepage:utf8 a.cs",
            "mono a.exe",
        ),
        """WriteLine("OLD/a");
        WriteLine(@"OLD/a");
        WriteLine($"OLD/{'a'}");
        WriteLine($@"OLD/{'a'}");""",
        may_leave='"',  # Mono's compiler misreads these in an interpolated string
    ),
    Dialect("A.java", "java", JAVA, 'p("OLD/a");\np("""\n  OLD/a""");'),
    Dialect(
        "a.js",
        "node",
        NODE,
        """p("OLD/a");
        p('OLD/a'); // it's
        p(`OLD/${"a"}`);
        p("\\/home\\/kim\\/shop\\/a");""",
        may_leave="{}",
    ),
    # Its types aside, TypeScript is read as JavaScript. Here the reader loses its way.
    Dialect(
        "a.ts",
        "node",
        NODE,
        """/"/.test(p("OLD/a"));
        p(`${"OLD/a"}`);""",
        may_leave="/",
    ),
    Dialect(
        "a.go",
        "go",
        program(
            "a.go",
            'package main\nimport "os"\nfunc p(s string) { os.Stdout.WriteString(s + "\\n") }\n'
            "func main() {\nBODY\n}",
            "go run a.go",
        ),
        """_ = '"'; p("OLD/a")\np(`OLD/a`)""",
    ),
    Dialect(
        "a.rs",
        "rustc",
        program("a.rs", "fn main() {\nBODY\n}", "rustc a.rs", "./a"),
        """let s: &'static str = "OLD/a"; println!("{}", s);
        println!("{}", r"OLD/a");
        println!("{}", r#"OLD/a"#);
        println!("{}", String::from_utf8_lossy(b"OLD/a"));
        println!("OLD/a");""",
        may_leave="{}",
    ),
    Dialect(
        "a.R",
        "Rscript",
        program("a.R", "p <- writeLines\nBODY", "Rscript a.R"),
        """p("OLD/a") # it's\np('OLD/a')\np(r"(OLD/a)")""",
    ),
    Dialect(
        "a.rb",
        "ruby",
        program("a.rb", "BODY", "ruby a.rb"),
        """puts "OLD/a"\nputs 'OLD/a'""",
    ),
    Dialect(
        "a.pl",
        "perl",
        program("a.pl", '$\\ = "\\n";\nBODY', "perl a.pl"),
        """print "OLD/a";\nprint 'OLD/a';""",
    ),
    Dialect(
        "a.php",
        "php",
        program("a.php", '<?php function p($s) { echo $s, "\\n"; }\nBODY', "php a.php"),
        """p("OLD/a");\np('OLD/a');""",
        may_leave="{",
    ),
    Dialect(
        "a.lua",
        "lua5.4",
        program("a.lua", "BODY", "lua5.4 a.lua"),
        """print("OLD/a") -- it's\nprint([[OLD/a]])""",
    ),
    Dialect(
        "a.sql",
        "sqlite3",
        program("a.sql", "BODY", "sqlite3 -bail -init a.sql :memory: .quit"),
        "select 'OLD/a'; -- it's",
        may_leave="\\",
    ),
    Dialect("a.properties", "java", read_properties, "a=OLD/a\nb : \\\n  OLD/a\nc OLD/a\n"),
    Dialect(
        "a.service",
        "systemd-analyze",
        one_by_one("a.service", read_unit),
        """[Service]
        Type=oneshot
        WorkingDirectory=OLD/a
        Environment=A=OLD/a
        Environment="B=OLD/a"
        ExecStart=/bin/echo OLD/a
        ExecStart=-/bin/echo \\
          'OLD/a'
        """,
        may_leave="\\*?[",
        has_windows=False,
    ),
    Dialect(
        "a.desktop",
        "gio",
        one_by_one("a.desktop", read_desktop_entry),
        '[Desktop Entry]\nType=Application\nName=a\nExec=printf "%%s\\\\\\\\n" OLD/a %U\n',
    ),
    Dialect(
        "crontab",
        "sh",
        one_by_one("crontab", read_crontab),
        '*/5 * * * * p OLD/a\n@daily cd / && p "OLD/a"\n',
        may_leave="\\",
    ),
    Dialect(
        "go.mod",
        "go",
        one_by_one("go.mod", read_go_mod),
        'module a\nreplace a.org/b => OLD/a // note\nreplace (\n\ta.org/c v1.0.0 => "OLD/a"\n)\n',
        may_leave="\\",
    ),
    Dialect(
        "package.json",
        "sh",
        one_by_one("package.json", read_package),
        """{"scripts": {"show": "printf '%s\\\\n' OLD/a"},
        "dependencies": {"lib": "file:OLD/a"}}""",
        may_leave="%#?",
    ),
    Dialect(
        "a.ipynb",
        "sh",
        one_by_one("a.ipynb", read_notebook),
        """{"cells": [{"cell_type": "code", "source": [
        "print(\\"OLD/a\\")\\n",
        "print(r'OLD/a')"]},
        {"cell_type": "code", "source": "!printf '%s\\\\n' OLD/a"}]}""",
        may_leave="${}",
    ),
]


def move(file, old, new):
    """The numbers of the lines that the run names."""
    command = ["paths_migrate", old, new, "--workspace", file.parent, "--include", file.name]
    report = json.loads(run(*command, "--json", code=None).stdout)
    shutil.rmtree(file.parent / ".paths_align", ignore_errors=True)  # or the next would retry it
    (file.parent / "path_aliases.json").unlink(missing_ok=True)
    return {int(re.match(r"line (\d+)", each["message"])[1]) for each in report["problems"]}


@pytest.mark.parametrize(
    "dialect",
    [
        pytest.param(each, id=each.name, marks=needs_program(*each.needs.split()))
        for each in DIALECTS
    ],
)
def test_the_real_reader_sees_new_or_the_line_is_named(repo, home, dialect):
    file = repo.workspace / dialect.name
    sample = dialect.sample.replace("OLD", OLD)
    lines = [number for number, line in enumerate(sample.split("\n"), 1) if "shop" in line]
    names = [name for name in NAMES if dialect.has_windows or name != WINDOWS]
    texts, wanted = [], []
    for first, second in zip(names, [*names[1:], "/srv/plain"], strict=True):
        file.write_text(sample)
        paths = dict.fromkeys(lines, OLD)
        for old, new in ((OLD, first), (first, second)):
            named = move(file, old, new)
            assert not named or set(old + new) & set(dialect.may_leave), (new, file.read_text())
            paths.update((n, new) for n in lines if paths[n] == old and n not in named)
            texts.append(file.read_text())
            wanted += [f"{path}/a" for path in paths.values()]

    def with_slashes(paths):
        return [path.replace("\\", "/") if path.startswith("C:") else path for path in paths]

    (folder := home / "reader").mkdir()
    assert with_slashes(dialect.read(folder, texts)) == with_slashes(wanted), "\n".join(texts)


@needs_program("npm")
def test_a_cleaning_script_spares_the_neighbour(home):
    for name in ("shop/dist", "my/precious"):
        (home / name).mkdir(parents=True)
    package = {"scripts": {"clean": f"rm -rf {shlex.quote(str(home))}/shop/dist"}}
    (home / "shop/package.json").write_text(json.dumps(package))
    new = (home / "shop").rename(home / "my store")
    migrate(new, home / "shop", new)
    output_of(new, "npm", "run", "clean", "--offline", "--no-update-notifier")
    assert ((home / "my/precious").exists(), (new / "dist").exists()) == (True, False)


@needs_program("redis-server", "redis-cli")
def test_redis_still_reads_its_log(repo, home):
    def ask(*commands):
        """Starts a server on a socket of its own, and stops it again."""
        settings = ["--port", "0", "--unixsocket", "socket", "--appendonly", "yes", "--save"]
        with subprocess.Popen(
            ["redis-server", *settings, ""], cwd=repo.workspace, stdout=subprocess.PIPE
        ) as server:
            try:
                assert any(b"ready to accept" in line.lower() for line in server.stdout)
                return [
                    output_of(repo.workspace, "redis-cli", "-s", "socket", *c) for c in commands
                ]
            finally:
                server.terminate()

    values = [f"{OLD}/a.png", f"two\nlines in {OLD}/b\nand more", "x\n" * 60000 + OLD]
    ask(*(("set", str(key), value) for key, value in enumerate(values)))
    report = migrate(repo.workspace, OLD, "/srv/store", code=2)
    assert [each["kind"] for each in report["problems"]] == ["unwritable"] * 3
    assert ask(*(("get", str(key)) for key in range(3))) == [f"{value}\n" for value in values]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n  \n\n"])
def test_records_of_fixed_width_keep_their_columns(repo, newline):
    def records(root):
        return "".join(f"{n:04} {root + '/' + 'a' * n:40}{n:3}{newline}" for n in range(1, 4))

    file = repo.workspace / "runs.dat"
    file.write_text(records(OLD), newline="")
    as_long = "/" + "x" * (len(OLD) - 1)
    migrate(repo.workspace, OLD, as_long)
    assert file.read_bytes().decode() == records(as_long)
    problems = migrate(repo.workspace, as_long, "/srv/store", code=2)["problems"]
    assert {each["kind"] for each in problems} == {"unwritable"}
    assert file.read_bytes().decode() == records(as_long)


@needs_program("gfortran")
@pytest.mark.parametrize(("name", "columns"), [("a.f", 72), ("a.f90", 132)])
def test_fortran_stays_within_its_columns(repo, name, columns):
    def source(root):
        return f"! {root} {root}\n      PRINT '(A)', '{root}'\n      END\n"

    longest = "/" + "x" * (columns - len("      PRINT '(A)', '/'"))
    file = repo.workspace / name
    file.write_text(source(OLD))
    migrate(repo.workspace, OLD, longest)
    assert file.read_text() == source(longest)
    problems = migrate(repo.workspace, longest, longest + "y", code=2)["problems"]
    assert [each["kind"] for each in problems] == ["unwritable"]
    output_of(repo.workspace, "gfortran", name, "-o", "../a.out")
    assert subprocess.check_output([repo.root / "a.out"], text=True) == longest + "\n"


@pytest.mark.parametrize("line", ["{}/{}.jpg", "{}/{}.jpg 7", "A={}/{}  # why", "9f  {}/{}"])
def test_lines_that_only_happen_to_be_as_long_are_no_records(repo, line):
    file = repo.workspace / "list.dat"
    file.write_text("".join(line.format(OLD, name) + "\n" for name in "abc"))
    migrate(repo.workspace, OLD, "/srv/store")
    assert file.read_text().splitlines() == [line.format("/srv/store", name) for name in "abc"]


@needs_program("Rscript")
def test_r_still_reads_what_it_saved_as_text(repo):
    save = f'saveRDS(c("{OLD}/a", "{OLD}/b c"), "a.rds", ascii = TRUE, compress = FALSE)'
    output_of(repo.workspace, "Rscript", "-e", save)
    assert len(migrate(repo.workspace, OLD, "/srv/a/longer/name", code=2)["problems"]) == 2
    seen = output_of(repo.workspace, "Rscript", "-e", 'writeLines(readRDS("a.rds"))')
    assert seen.splitlines() == [f"{OLD}/a", f"{OLD}/b c"]


@needs_program("svnadmin", "svn")
def test_subversion_still_loads_its_dump(repo, home):
    (home / "files").mkdir()
    (home / "files/a").write_text(f"first\ndir = {OLD}/a\nlast")
    output_of(home, "svnadmin", "create", "one")
    output_of(home, "svn", "import", "files", (home / "one").as_uri(), "-m", f"From\n{OLD}/b")
    output_of(home, "svnadmin", "dump", "-q", "one", "-F", repo.workspace / "a.dump")
    assert len(migrate(repo.workspace, OLD, "/srv/store", code=2)["problems"]) == 2
    output_of(home, "svnadmin", "create", "two")
    output_of(home, "svnadmin", "load", "two", "-F", repo.workspace / "a.dump")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.log", "begun\n".encode("utf-16")),
        ("a.jsonl", "{}\n".encode("utf-16")),
        ("main.shada", "a list of marks".encode("utf-16-le") * 30),
    ],
)
def test_a_file_that_only_starts_as_utf_16_is_named(repo, name, start):
    (repo.workspace / name).write_bytes(start + f'"{OLD}/a"\n'.encode())
    command = ["paths_migrate", OLD, "/srv/store", "--workspace", repo.workspace, "--include", "*"]
    done = run(*command, code=None)
    assert name in done.stdout + done.stderr
