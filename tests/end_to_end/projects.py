"""Projects made with the real tools, and the commands that repair them."""

import json
import os
import shutil
import subprocess
import sys

from harness import PROJECT, run

AWKWARD = "我的 R&D shop"
UV = shutil.which("uv") or shutil.which("uv", path=PROJECT / "build/python-tools/bin")

# A build backend in the project itself, so that installing it needs no download. Like setuptools,
# it gives an editable install a .pth file and a finder module that hold the project's path.
BACKEND = """\
import os, zipfile

def build_editable(directory, config_settings=None, metadata_directory=None):
    here, info = os.getcwd(), "shop-1.dist-info"
    files = {
        "shop.pth": f"{here}/src\\nimport __editable___shop_finder\\n",
        "__editable___shop_finder.py": f"import sys\\nsys.path.append({here + '/plugins'!r})\\n",
        f"{info}/METADATA": "Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
        f"{info}/entry_points.txt": "[console_scripts]\\nshop = shop:main\\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\\n" for name in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(f"{directory}/shop-1-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return "shop-1-py3-none-any.whl"
"""

PYTHON_SOURCES = {
    "backend.py": BACKEND,
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\n'
    'backend-path = ["."]\n',
    "src/shop.py": "import sys, plugin\n"
    "def main(): print(sys.prefix, __file__, plugin.__file__, sep='\\n')\n",
    "plugins/plugin.py": "",
}

C_SOURCES = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(shop C)\n"
    "set(CMAKE_EXPORT_COMPILE_COMMANDS ON)\nadd_library(till SHARED till.c)\n"
    "target_include_directories(till PUBLIC include)\n"
    "add_executable(app app.c)\ntarget_link_libraries(app till)\n",
    "include/till.h": "const char* till(void);\n",
    "till.c": '#include "till.h"\nconst char* till(void) { return __FILE__; }\n',
    "app.c": '#include <stdio.h>\n#include "till.h"\nint main(void) { puts(till()); }\n',
}


def tool(*command, cwd=None, code=0):
    """Run one of the user's tools, which sees the throwaway home and nothing of the real one."""
    environment = {
        "HOME": os.environ["HOME"],
        "PATH": os.environ["PATH"],
        "LC_ALL": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == code, f"{command}: exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout.strip()


def git(folder, *arguments, code=0):
    settings = ["user.name=Test", "user.email=test@example.org", "protocol.file.allow=always"]
    options = [word for setting in settings for word in ("-c", setting)]
    return tool("git", *options, *arguments, cwd=folder, code=code)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, ensure_ascii=False, default=str)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def make_repository(folder):
    write(folder, {"README": "A shop.\n"})
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message=Open")
    return folder


def make_venv(folder, name=".venv", with_pip=False):
    tool(sys.executable, "-m", "venv", *([] if with_pip else ["--without-pip"]), name, cwd=folder)
    return folder / name


def copy(folder, target):
    tool("cp", "-a", folder, target)
    return target


def contents(folder):
    """Each file's bytes and each link's target, but for the tool's own state."""
    found = {}
    for path in folder.rglob("*"):
        if {".paths_align", ".local"}.isdisjoint(path.relative_to(folder).parts):
            is_file = path.is_file() and not path.is_symlink()
            found[path.relative_to(folder).as_posix()] = (
                path.read_bytes() if is_file else path.is_symlink() and os.readlink(path)
            )
    return found


def migrate(*arguments, **options):
    return json.loads(run("paths_migrate", "--json", *arguments, **options).stdout)


def align(folder, *arguments, **options):
    return json.loads(run("paths_align", "--json", *arguments, cwd=folder, **options).stdout)


def changed(report):
    return [file["path"] for file in report["files"]]
