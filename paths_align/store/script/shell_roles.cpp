#include "store/script/shell_words.h"

#include <algorithm>
#include <deque>
#include <initializer_list>
#include <string>

#include "match/ascii.h"

namespace paths_align::store::script {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The `NAME` of `NAME=value`; empty for another word.
std::string_view name_before_equals(std::string_view word) {
  const std::size_t end = match::skip_while(word, 0, match::is_in_variable_name);
  return word.substr(end).starts_with('=') || word.substr(end).starts_with("+=")
             ? word.substr(0, end)
             : "";
}

// `C:\bin\Bash.exe` gives `bash`. In a Makefile, `@` may stand before a program.
std::string program_name(std::string_view word) {
  std::string name = match::lowered(word.substr(word.find_last_of("/\\@") + 1));
  if (name.ends_with(".exe")) name.resize(name.size() - 4);
  return name;
}

// One letter before the colon is a drive.
bool starts_with_host(std::string_view word) {
  const std::size_t colon = word.find_first_of(":/=");
  return colon != std::string_view::npos && colon > 1 && word[colon] == ':' &&
         !word.substr(colon).starts_with(":-");  // `${DIR:-/a}`
}

// Follows the words of one command.
class RoleReader {
 public:
  explicit RoleReader(const Command& command) : command_(command) {}

  Role next(std::size_t index) {
    if (command_.words[index].is_redirection) return {};
    const std::string_view word = command_.words[index].value.text();
    const std::string name = program_name(word);
    const Role role = role_of(word, index);
    if (role.kind == Role::program && !is_prefix(word, name)) program_ = name;
    const bool is_flag = word.starts_with('-');
    awaits_script_ =
        is_flag &&
        (awaits_script_ || (has_shell_ && !word.starts_with("--") && text::holds_any(word, "c")));
    // A shell's own flags end at the name of its script.
    has_shell_ =
        (has_shell_ && (is_flag || (previous_.starts_with('-') && previous_.ends_with('o')))) ||
        has_su_ || is_among(name, {"sh", "bash", "dash", "zsh", "ksh", "ash", "su"});
    has_su_ = has_su_ || name == "su";
    has_filter_ = has_filter_ || is_among(name, {"sed", "awk", "gawk", "jq"});
    has_ssh_ = has_ssh_ || word == "ssh" || program_ == "ssh";
    // PowerShell reads all that follows its name as code, unless that is a file and its arguments.
    is_code_ = (is_code_ && name != "-file") ||
               (role.kind == Role::program &&
                is_among(name, {"tmux", "parallel", "wsl", "powershell", "pwsh"})) ||
               (program_name(previous_) == "cmd" && word.starts_with('/'));
    previous_ = word;
    return role;
  }

 private:
  static bool is_prefix(std::string_view word, std::string_view name) {
    return word.starts_with('-') ||
           is_among(name, {"if", "then", "elif", "else", "while", "until", "do", "!", "{", "exec",
                           "sudo", "env", "nohup", "time"});
  }

  Role role_of(std::string_view word, std::size_t index) const {
    const std::string_view variable = name_before_equals(word);
    if (!variable.empty() &&
        is_among(program_, {"", "export", "local", "declare", "readonly", "typeset"})) {
      return {Role::whole, variable};
    }
    if (program_.empty()) return {Role::program};
    if (program_ == "for" && index > 2) return {Role::argument, command_.words[1].value.text()};
    if (is_among(program_, {"[[", "case"})) return {Role::whole};
    if (program_ == "echo") {
      return {Role::whole, {}, true, !is_among(previous_, {"echo", "-e", "-n"})};
    }
    if (program_ == "printf") return {Role::argument, {}, true};
    if (is_among(program_, {"scp", "sftp", "rsync", "sshfs"}) && starts_with_host(word))
      return {Role::remote_file};
    if (has_ssh_ && !previous_.starts_with('-')) return {Role::remote};
    if (is_code_) return {Role::code};
    if (is_among(program_, {"eval", "trap", "alias", "watch"}) ||
        (program_ == "complete" && previous_ == "-C") ||
        (awaits_script_ && !word.starts_with('-'))) {
      return {Role::script};
    }
    if (has_filter_ ||
        is_among(previous_, {"-c", "-e", "-S", "--eval", "--exec", "--command", "-Command"})) {
      return {Role::maybe_code};
    }
    return {};
  }

  const Command& command_;
  std::string program_;
  std::string_view previous_;
  bool has_shell_ = false;
  bool has_su_ = false;
  bool awaits_script_ = false;  // the next word that is no flag is the shell's script
  bool has_filter_ = false;
  bool has_ssh_ = false;
  bool is_code_ = false;
};

// In `trap "rm -r $D" EXIT` the quotes are gone by the time that the path is read.
bool is_split(const VariableUse& use, Role::Kind role) {
  if (role != Role::script) return !use.is_quoted && role != Role::whole;
  return !use.is_quoted || !use.follows_quote;
}

}  // namespace

std::vector<Role> roles_in(const Command& command) {
  std::vector<Role> roles;
  RoleReader reader(command);
  for (std::size_t i = 0; i < command.words.size(); ++i) roles.push_back(reader.next(i));
  return roles;
}

SplitVariables split_variables(const ShellScript& script) {
  std::multimap<std::string_view, std::string_view> sources;
  std::deque<SplitVariables::value_type> pending;
  for (const Command& command : script.commands) {
    const std::vector<Role> roles = roles_in(command);
    for (std::size_t i = 0; i < roles.size(); ++i) {
      for (const VariableUse& use : command.words[i].uses) {
        if (!roles[i].assigns.empty()) sources.emplace(roles[i].assigns, use.name);
        if (is_split(use, roles[i].kind)) pending.emplace_back(use.name, use.name);
      }
    }
  }
  SplitVariables split;
  for (; !pending.empty(); pending.pop_front()) {
    if (!split.insert(pending.front()).second) continue;
    for (auto [at, end] = sources.equal_range(pending.front().first); at != end; ++at) {
      pending.emplace_back(at->second, pending.front().second);
    }
  }
  return split;
}

}  // namespace paths_align::store::script
