"""What people and programs read, and the boot gate."""

import contextlib
import json
import os
import pty
import shlex
import signal
import subprocess

import pytest
from harness import BIN, PROJECT, history, kinds, needs_program, run, snapshot


def on_a_terminal(repo, *command):
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, cwd=repo.root, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 65536):
                shown += piece
    os.close(ours)
    return shown.decode()


def test_a_heal_says_what_moved_what_was_left_and_how_to_undo(repo):
    repo.fill(history(r"D:\shop"))
    repo.write("plan.json", [r"D:\shop-old"])
    done = run("paths_align", "--root", repo.root)
    assert done.stdout.splitlines() == [
        rf"Root moved: D:\shop -> {repo.root}",
        "Rewrote 6 paths in 6 files (7 files scanned).",
        "Left 1 near miss alone; --diff shows it.",
        f"To undo: paths_migrate --undo --root {repo.root}",
    ]
    run(*shlex.split(done.stdout.splitlines()[-1].removeprefix("To undo: ")))
    assert history(r"D:\shop").items() <= repo.files().items()


def test_zero_matches_are_said_plainly_and_quiet_says_nothing(repo):
    repo.fill(history("/old/shop"))
    done = repo.run("paths_migrate", "/x/a", repo.root)
    assert done.stdout == "No stored path matches /x/a (6 files scanned).\n"
    done = repo.run("paths_align", "-q")
    assert (done.stdout, done.stderr) == ("", "")


def test_a_problem_names_file_position_cause_and_remedy_even_with_json(repo):
    repo.write("a/plan.json", b'{"p": "/a/old",\n "q": [1 2]}')
    repo.write("b/plan.json", ["/a/old"])
    done = repo.run("paths_migrate", "/a/old", repo.root, "--json", "-q", code=2)
    (problem,) = json.loads(done.stdout)["problems"]
    assert "line 2" in problem["message"] and "column" in problem["message"]
    assert f"a/plan.json: {problem['message']}" in done.stderr
    assert repo.read("b/plan.json") == [str(repo.root)]


def test_diff_shows_pointer_and_trimmed_text_and_keeps_it_text(repo):
    text = "x" * 500 + "\x1b[2J /a/old/1 " + "y" * 500
    repo.write("\x1b]0;title\x07/plan.json", {"a/b": [text, "/a/old2"]})
    shown = repo.run("paths_migrate", "/a/old", "/a/new", "-n", "--diff").stdout
    assert "@ /a~1b/0\n" in shown and "@ /a~1b/1 (near miss" in shown
    assert r"\u001b[2J /a/old/1 y" in shown and r"\u001b[2J /a/new/1 y" in shown
    assert "\x1b" not in shown and max(map(len, shown.splitlines())) < 140
    change = repo.migrate("/a/old", "/a/new", "-n", "--diff")["changes"][0]
    assert change["before"].replace("old", "new") == change["after"]


def test_colour_is_for_terminals_and_honours_no_color(repo, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    repo.write("plan.json", ["/a/old"])
    command = BIN / "paths_migrate", "/a/old", "/a/new", "-n", "--diff"
    assert "\x1b[32m/a/new\x1b[0m" in on_a_terminal(repo, *command)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in on_a_terminal(repo, *command)


def test_the_color_option_outranks_the_terminal_and_no_color(repo, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    repo.write("plan.json", ["/a/old"])
    preview = "paths_migrate", "/a/old", "/a/new", "-n", "--diff"
    assert "\x1b" not in on_a_terminal(repo, BIN / preview[0], *preview[1:], "--color=never")
    assert "\x1b" not in repo.run(*preview, "--color", "always", "--color", "auto").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[32m/a/new\x1b[0m" in repo.run(*preview, "--color", "always").stdout
    assert "\x1b" not in repo.run(*preview, "--color", "always", "--json").stdout


def test_stat_lists_every_changed_file_with_its_count(repo):
    for count in range(1, 15):
        repo.write(f"{count:02}/plan.json", ["/a/old"] * count)
    repo.write("same/plan.json", ["/a/other"])
    lines = repo.run("paths_migrate", "/a/old", repo.root, "--stat", "-q").stdout.splitlines()
    assert lines == [f"{count:2}  {count:02}/plan.json" for count in range(1, 15)]


def test_near_misses_shows_only_those_and_changes_nothing(repo):
    repo.write("plan.json", ["/a/old/changed", "/a/old-left"])
    before = snapshot(repo.root)
    shown = repo.run("paths_migrate", "/a/old", "/a/new", "--near-misses").stdout
    assert "? /a/old-left" in shown and "/changed" not in shown
    report = repo.migrate("/a/old", "/a/new", "--near-misses")
    assert [change["before"] for change in report["changes"]] == ["/a/old-left"]
    assert report["dry_run"] and snapshot(repo.root) == before


def test_a_diff_that_is_no_preview_says_so_first(repo):
    repo.write("plan.json", ["/a/old"])
    command = "paths_migrate", "/a/old", repo.root, "--diff"
    assert repo.run(*command, "-n").stdout.startswith("--- plan.json")
    assert repo.run(*command).stdout.startswith("Wrote these changes")
    assert "Wrote" not in repo.run(*command).stdout


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("paths_align --undo", "paths_migrate --undo"),
        ("paths_align --forget=/a", "paths_migrate --forget"),
        ("paths_align /a /b --all", "paths_migrate OLD NEW"),
        ("paths_migrate --doctor", "paths_align --doctor"),
    ],
)
def test_what_is_meant_for_the_other_command_points_to_it(repo, command, advice):
    assert advice in repo.run(*command.split(), code=2).stderr


def test_warnings_with_one_cause_say_it_once_and_list_every_file(repo, home):
    for number in range(12):
        (home / f"elsewhere{number}").mkdir()
        (repo.workspace / f"link{number}").symlink_to(home / f"elsewhere{number}")
        (repo.workspace / f"step_{number}.json").symlink_to("absent")
    errors = repo.run("paths_migrate", "/a/old", repo.root).stderr
    assert (errors.count("was not followed"), errors.count("leads to no file")) == (1, 1)
    for number in range(12):
        assert f"  link{number}: {home}/elsewhere{number}\n" in errors
        assert f"  step_{number}.json\n" in errors
    assert len(repo.migrate("/a/old", repo.root)["warnings"]) == 24


def test_json_is_ascii_and_loses_no_character(repo):
    repo.write("项目 😀/plan.json", ["/a/old"])
    shown = repo.run("paths_migrate", "/a/old", repo.root, "--json").stdout
    assert shown.isascii() and json.loads(shown)["files"][0]["path"] == "项目 😀/plan.json"


def test_a_glob_is_taken_as_typed(repo):
    for name in ["Temp", "a,b", "{}", "other"]:
        repo.write(name, ["/a/old"])
    globs = "--include", "[Tt]em[Pp]", "--include=[a],[b]", "--include", "{}"
    report = repo.migrate(*globs, "/a/old", repo.root)
    assert [file["path"] for file in report["files"]] == ["Temp", "a,b", "{}"]


@pytest.mark.parametrize(
    "check",
    [
        ["paths_align", "--check", "--no-drift"],
        ["paths_migrate", "/x/a", "/x/b", "--check"],
    ],
)
def test_a_failing_check_prints_a_remedy_that_changes_only_what_was_stale(repo, check):
    committed = history("/where/it/was/committed")
    repo.fill({**committed, "plan.json": ["/x/a"], "kept back/plan.json": ["/x/a"]})
    repo.set_aliases(("/x/a", "/x/b"))
    check = [*check, "--exclude", "kept back"]
    last_line = repo.run(*check, code=1).stdout.splitlines()[-1]
    repo.run(*shlex.split(last_line.removeprefix("To repair: ")))
    assert "To repair" not in repo.run(*check).stdout
    assert (repo.read("plan.json"), repo.read("kept back/plan.json")) == (["/x/b"], ["/x/a"])
    assert committed.items() <= repo.files().items()


@needs_program("strace")
def test_a_long_run_shows_a_progress_bar_only_on_a_terminal(repo, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # it cannot work under strace
    repo.fill(history("/old/shop"))
    slowly = "strace", "-fo/dev/null", "-einject=getdents64:delay_enter=400000:when=1"
    assert "% of 6 files" in on_a_terminal(repo, *slowly, BIN / "paths_align", "-n")
    assert repo.run("paths_align", "-n", wrapper=slowly).stderr == ""


@pytest.mark.parametrize("program", ["paths_align", "paths_migrate"])
def test_help_has_examples_and_the_reference_has_every_option(program):
    text = run(program, "--help").stdout
    assert "Examples:" in text
    assert run(program, "--version").stdout.startswith(f"{program} 1.")
    reference = (PROJECT / "docs/reference.md").read_text()
    options = {word.strip("[]") for word in text.replace(",", " ").split() if word.startswith("--")}
    assert len(options) > 12 and [option for option in options if option not in reference] == []


@pytest.mark.parametrize(
    "command",
    [
        "paths_align --bogus",
        "paths_align extra",
        "paths_align -j 0",
        "paths_align --root ''",
        "paths_align --include ''",
        "paths_align --color sometimes",
        "paths_align --strict",
        "paths_align --",
        "paths_migrate",
        "paths_migrate /a",
        "paths_migrate /a /b /c",
        "paths_migrate /a /b --undo",
        "paths_migrate --list --record",
        "paths_migrate /a /b --no-drift",
    ],
)
def test_a_usage_error_exits_2_and_still_gives_a_report(repo, command):
    program, *arguments = shlex.split(command)
    done = repo.run(program, "--json", *arguments, code=2)
    assert kinds(json.loads(done.stdout)) == ["usage"] and "--help" in done.stderr
    assert not repo.state.exists()


def test_check_annotates_stale_files_under_github_actions(repo, home, monkeypatch):
    repo.write("a,b\n::stop/plan.json", ["/x/a"])
    repo.set_aliases(("/x/a", "/x/b"))
    check = "paths_align", "--check", "--no-drift"
    assert "::error" not in repo.run(*check, code=1).stdout
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(home))
    lines = repo.run(*check, code=1).stdout.splitlines()
    (annotation,) = [line for line in lines if line.lstrip().startswith("::")]
    assert annotation.startswith("::error file=shop/workspace/a%2Cb%0A%3A%3Astop/plan.json,")
    assert json.loads(repo.run(*check, "--json", code=1).stdout)["files_changed"] == 1


def test_the_gate_heals_releases_the_lock_and_becomes_the_command(repo):
    repo.fill(history("/old/shop"))
    script = '"$0" -q && cat && echo "$1 $$"; exit 7'
    command = BIN / "paths_align", "--", "sh", "-c", script, BIN / "paths_align", "--help"
    with subprocess.Popen(command, cwd=repo.root, stdin=-1, stdout=-1, text=True) as gate:
        shown, _ = gate.communicate("input\n", timeout=30)
    assert (gate.returncode, shown) == (7, f"input\n--help {gate.pid}\n")
    assert repo.files() == history(repo.root)


def test_the_command_behind_the_gate_has_its_own_signals(repo):
    repo.run("paths_align", "--", "sh", "-c", "kill -TERM $$", code=-signal.SIGTERM)


def test_the_gate_fails_open_unless_strict(home):
    done = run("paths_align", "--", "echo", "started")
    assert done.stdout == "started\n" and "no root" in done.stderr
    assert run("paths_align", "--strict", "--", "echo", "started", code=2).stdout == ""
    assert "no-such-command" in run("paths_align", "--", "no-such-command", code=127).stderr
