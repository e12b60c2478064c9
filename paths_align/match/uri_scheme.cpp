#include "match/spelling.h"

#include <array>
#include <span>

#include "match/ascii.h"
#include "match/boundary.h"

namespace paths_align::match {
namespace {

constexpr std::size_t kNoScheme = std::string_view::npos;

constexpr auto kEditorSchemes = std::to_array<std::string_view>(
    {"vscode", "vscode-insiders", "vscodium", "code-oss", "cursor", "windsurf", "zed"});
constexpr auto kWebSchemes = std::to_array<std::string_view>(
    {"http", "https", "ws", "wss", "ftp", "sftp", "s3", "s3a", "s3n", "gs", "gcs", "az", "abfs",
     "abfss", "wasb", "wasbs", "oss", "r2", "hdfs"});

std::size_t start_of_scheme(std::string_view text, std::size_t slashes, std::string_view scheme) {
  const std::size_t start = slashes - 1 - scheme.size();
  return has_word_at(text, start, scheme) && starts_word(text, start) ? start : kNoScheme;
}

std::size_t start_of_any_scheme(std::string_view text, std::size_t slashes,
                                std::span<const std::string_view> schemes) {
  for (const std::string_view scheme : schemes) {
    const std::size_t start = start_of_scheme(text, slashes, scheme);
    if (start != kNoScheme) return start;
  }
  return kNoScheme;
}

// `wsl%2Bubuntu`, `ssh-remote+kim@box:22`
EditorUri after_remote_host(std::string_view text, std::size_t start, std::size_t host) {
  const std::size_t path =
      skip_while(text, host, [](char c) { return is_portable(c) || is_one_of(c, "%+@:="); });
  if (byte_at(text, path) != '/') return {};
  const bool is_wsl = has_word_at(text, host, "wsl+") || has_word_at(text, host, "wsl%2b");
  return {start, path, is_wsl ? Spelling::Form::wsl_uri : Spelling::Form::remote_uri};
}

}  // namespace

EditorUri editor_uri_path(std::string_view text, std::size_t slashes) {
  if (byte_at(text, slashes) != '/') return {};
  if (has_word_at(text, slashes, "//file/")) {
    return {start_of_any_scheme(text, slashes, kEditorSchemes), slashes + 6};
  }
  if (has_word_at(text, slashes, "//vscode-remote/")) {
    return after_remote_host(text, start_of_any_scheme(text, slashes, kEditorSchemes),
                             slashes + 16);
  }
  if (has_word_at(text, slashes, "//vscode-app/")) {
    return {start_of_scheme(text, slashes, "vscode-file"), slashes + 12};
  }
  if (byte_at(text, slashes + 1) != '/') {
    return {start_of_scheme(text, slashes, "vscode-userdata"), slashes};
  }
  const std::size_t start = start_of_scheme(text, slashes, "vscode-remote");
  return start == kNoScheme ? EditorUri{} : after_remote_host(text, start, slashes + 2);
}

bool is_web_url(std::string_view text, std::size_t slashes) {
  // That host is how a Tauri application names a local file on Windows.
  return start_of_any_scheme(text, slashes, kWebSchemes) != kNoScheme &&
         !has_word_at(text, slashes, "//asset.localhost/");
}

}  // namespace paths_align::match
