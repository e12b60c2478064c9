#include "store/binary/remedies.h"

#include <string_view>

#include "os/process.h"
#include "store/names.h"
#include "support/files.h"
#include "support/shell.h"

namespace paths_align::store::binary {
namespace {

// The nearest folder at or above `folder` that holds `name`; empty if there is none.
std::string_view folder_with(const Input& input, std::string_view folder, std::string_view name) {
  for (; !folder.empty(); folder = parent_of(folder)) {
    try {
      if (input.file_system().status(join(folder, name)).type != os::FileType::missing) break;
    } catch (const os::Error&) {
      return {};  // a folder that is closed to us is not the project's
    }
  }
  return folder;
}

std::string_view folder_with(const Input& input, std::string_view name) {
  return folder_with(input, parent_of(input.path()), name);
}

bool is_cache(const Input& input) {
  return is_named(input, {"*.pyc", "*.pyo", ".ninja_deps", ".DS_Store"}) ||
         is_below(input, "__pycache__") || is_below(input, ".mypy_cache") ||
         is_below(input, ".ruff_cache") || is_below(input, ".cache/clangd") ||
         is_below(input, "node_modules/.cache");
}

Leftover in_python_environment(const Input& input, std::string_view environment) {
  const std::string kind =
      is_named(input, {"*.exe"}) ? "Python launcher" : "binary file of a Python package";
  const std::optional<std::string> settings =
      read_file(input.file_system(), join(environment, "pyvenv.cfg"));
  if (settings.value_or("").find("\nuv = ") != std::string::npos) {
    return {kind, "uv sync --reinstall"};
  }
  return {kind, "python -m pip install --force-reinstall PACKAGE"};
}

}  // namespace

std::optional<std::string> cmake_build_folder(const Input& input) {
  const std::string_view build = folder_with(input, "CMakeCache.txt");
  if (build.empty()) return std::nullopt;
  const std::string_view sources = folder_with(input, build, "CMakeLists.txt");
  if (sources == build) return ".";
  const std::string relative(build.substr(sources.empty() ? 0 : sources.size() + 1));
  // As an argument, which PowerShell quotes otherwise than a program.
  return command_line({"x", relative}, os::is_windows()).substr(2);
}

Leftover leftover_for(const Input& input) {
  if (is_cache(input)) return {"cache", "none is needed: it is made again when it is used", true};

  // Environments and builds may lie inside each other. The nearest one made the file.
  const std::string_view venv = folder_with(input, "pyvenv.cfg");
  const std::string_view conda = folder_with(input, "conda-meta");
  const std::string_view cmake = folder_with(input, "CMakeCache.txt");
  if (cmake.size() > venv.size() && cmake.size() > conda.size()) {
    const std::string build = cmake_build_folder(input).value_or("build");
    return {"build output",
            "cmake -S . -B " + build + " && cmake --build " + build + " --clean-first"};
  }
  if (conda.size() > venv.size()) {
    return {"binary file of a conda environment",
            "make the environment again: save `conda list --explicit` to a file, and give that to "
            "`conda create --file`"};
  }
  if (!venv.empty()) return in_python_environment(input, venv);
  if (is_below(input, "node_modules")) return {"binary file of a Node package", "npm rebuild"};
  if (is_below(input, "target") && !folder_with(input, "Cargo.toml").empty()) {
    return {"build output", "cargo clean && cargo build"};
  }
  if (input.head().starts_with("\177ELF") ||
      is_named(input, {"*.o", "*.obj", "*.a", "*.lib", "*.so", "*.dylib", "*.dll", "*.exe", "*.pdb",
                       "*.gch", "*.pch", "*.class", "*.wasm"})) {
    return {"build output", "build it again"};
  }
  return {"binary file", "set the new path in the program that wrote it, and save it again"};
}

}  // namespace paths_align::store::binary
