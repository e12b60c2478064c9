#include "profile/git_files.h"

#include <algorithm>

#include "match/ascii.h"
#include "select/location.h"
#include "support/files.h"

namespace paths_align::profile::git {
namespace {

constexpr std::uint64_t kLargestFile = 4 << 20;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

class ConfigReader {
 public:
  explicit ConfigReader(std::string_view text) : text_(text) {}

  std::vector<Value> read() {
    std::vector<Value> values;
    std::string section;
    while (at_ < text_.size()) {
      skip_blanks();
      if (take('[')) {
        section = read_section();
        continue;  // a setting may follow on the same line
      }
      const std::string name = read_name();
      skip_blanks();
      if (!name.empty() && take('=')) values.push_back(read_value((section + '.').append(name)));
      while (!is_at_line_end()) ++at_;
      ++at_;
    }
    return values;
  }

 private:
  bool is_at_line_end() const { return at_ >= text_.size() || text_[at_] == '\n'; }

  bool take(char c) {
    if (at_ >= text_.size() || text_[at_] != c) return false;
    ++at_;
    return true;
  }

  void skip_blanks() {
    while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
  }

  std::string read_name() {
    constexpr std::string_view kEnds = " \t\r=]\"#;";
    std::string name;
    while (!is_at_line_end() && kEnds.find(text_[at_]) == std::string_view::npos)
      name += static_cast<char>(match::to_lower(text_[at_++]));
    return name;
  }

  std::string read_section() {
    std::string section = read_name();
    skip_blanks();
    if (take('"')) {
      section += '.';
      while (!is_at_line_end() && !take('"')) {
        take('\\');
        if (!is_at_line_end()) section += text_[at_++];
      }
    }
    take(']');
    return section;
  }

  Value read_value(std::string key) {
    skip_blanks();
    Value value{std::move(key), "", at_, at_};
    std::size_t size_without_blanks = 0;
    for (bool is_quoted = false; !is_at_line_end();) {
      const char c = text_[at_++];
      if (!is_quoted && (c == '#' || c == ';')) break;
      if (c == '"') {
        is_quoted = !is_quoted;
      } else if (c == '\\') {
        read_escape(value.text);
      } else {
        value.text += c;
        if (!is_quoted && is_blank(c)) continue;
      }
      value.end = at_;
      size_without_blanks = value.text.size();
    }
    value.text.resize(size_without_blanks);
    return value;
  }

  void read_escape(std::string& text) {
    take('\r');
    if (take('\n') || at_ == text_.size()) return;  // the value goes on in the next line
    const char c = text_[at_++];
    const std::size_t control = std::string_view("ntb").find(c);
    text += control == std::string_view::npos ? c : std::string_view("\n\t\b")[control];
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Value> config_values(std::string_view config) { return ConfigReader(config).read(); }

std::string config_spelling(std::string_view text) {
  std::string spelled;
  for (const char c : text) {
    const std::size_t special = std::string_view("\\\"\n\t").find(c);
    if (special != std::string_view::npos) spelled += '\\';
    spelled += special == std::string_view::npos ? c : std::string_view("\\\"nt")[special];
  }
  const bool needs_quotes = text.find_first_of("#;\r") != std::string_view::npos ||
                            text.starts_with(' ') || text.ends_with(' ');
  return needs_quotes ? '"' + spelled + '"' : spelled;
}

std::vector<Value> line_values(std::string_view content, std::string_view prefix) {
  std::vector<Value> values;
  for (std::size_t begin = 0; begin < content.size();) {
    const std::size_t end = std::min(content.find('\n', begin), content.size());
    std::string_view line = content.substr(begin, end - begin);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.starts_with(prefix) && line.size() > prefix.size()) {
      values.push_back({"", std::string(line.substr(prefix.size())), begin + prefix.size(),
                        begin + line.size()});
    }
    begin = end + 1;
  }
  return values;
}

std::optional<std::string> read_small_file(os::FileSystem& fs, const match::Path& path) {
  if (!selection::is_native(path)) return std::nullopt;
  const os::Status status = fs.status(path.text());
  if (status.type != os::FileType::file || status.size > kLargestFile) return std::nullopt;
  return read_file(fs, path.text());
}

std::vector<match::Path> subfolders(os::FileSystem& fs, const match::Path& folder) {
  std::vector<match::Path> folders;
  if (fs.status(folder.text()).type != os::FileType::directory) return folders;
  for (const os::DirectoryEntry& entry : fs.list(folder.text())) {
    if (entry.type == os::FileType::directory) folders.push_back(folder.joined(entry.name));
  }
  std::ranges::sort(folders, {}, &match::Path::text);
  return folders;
}

match::Path resolve(const match::Path& base, std::string_view stored) {
  const std::optional<match::Path> absolute = match::Path::parse(stored);
  return absolute ? *absolute : base.joined(stored);
}

}  // namespace paths_align::profile::git
