#include <algorithm>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "match/ascii.h"
#include "store/script/languages.h"
#include "store/script/shell_quoting.h"
#include "store/script/shell_words.h"
#include "support/files.h"

namespace paths_align::store::script {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// The `NAME` of `NAME=value`; empty for another word.
std::string_view name_before_equals(std::string_view word) {
  const std::size_t end =
      match::skip_while(word, 0, [](char c) { return match::is_alnum(c) || c == '_'; });
  return word.substr(end).starts_with('=') || word.substr(end).starts_with("+=")
             ? word.substr(0, end)
             : "";
}

// What one word is to its command.
struct Role {
  enum Kind : std::uint8_t {
    argument,
    whole,       // variables in it are not split at blanks, as in an assignment
    script,      // a shell reads it again, as after `eval` or `sh -c`
    maybe_code,  // it may be a program in another language, as after `sed` or `python -c`
    remote,      // part of a command for another shell, whose words cannot be told apart here
  };

  Kind kind = argument;
  std::string_view assigns;  // the variable that gets its text
};

std::vector<Role> roles_in(const Command& command) {
  std::vector<Role> roles;
  std::string_view program;
  std::string_view previous;
  bool has_shell = false;
  bool has_filter = false;
  for (const Word& each : command.words) {
    const std::string_view word = each.value.text();
    Role& role = roles.emplace_back();
    const std::string_view name = name_before_equals(word);
    const bool follows_flag = previous.starts_with('-');
    if (!name.empty() &&
        is_among(program, {"", "export", "local", "declare", "readonly", "typeset"})) {
      role = {Role::whole, name};
    } else if (program.empty()) {
      if (!is_among(word,
                    {"if", "then", "elif", "else", "while", "until", "do", "!", "{", "exec"})) {
        program = name_of(word);
      }
    } else if (program == "for" && roles.size() > 3) {
      role.assigns = command.words[1].value.text();
    } else if (is_among(program, {"[[", "case", "echo"})) {
      role.kind = Role::whole;
    } else if (is_among(program, {"eval", "trap", "alias", "watch"}) ||
               (has_shell && follows_flag && !previous.starts_with("--") &&
                previous.ends_with('c'))) {
      role.kind = Role::script;
    } else if (program == "ssh" && !follows_flag) {
      role.kind = Role::remote;
    } else if (has_filter || is_among(previous, {"-c", "-e", "--eval", "--command", "-Command"})) {
      role.kind = Role::maybe_code;
    }
    has_shell = has_shell || is_among(name_of(word), {"sh", "bash", "dash", "zsh", "ksh", "su"});
    has_filter = has_filter || is_among(name_of(word), {"sed", "awk", "gawk", "jq"});
    previous = word;
  }
  return roles;
}

// The variables whose text reaches a place where the shell splits it at blanks, as `D` does in
// `E="$D/x"; cd $E`. Each comes with the name as it stands in that place.
using SplitVariables = std::map<std::string_view, std::string_view>;

SplitVariables split_variables(const ShellScript& script) {
  std::multimap<std::string_view, std::string_view> sources;
  std::deque<SplitVariables::value_type> pending;
  for (const Command& command : script.commands) {
    const std::vector<Role> roles = roles_in(command);
    for (std::size_t i = 0; i < roles.size(); ++i) {
      for (const VariableUse& use : command.words[i].uses) {
        if (!roles[i].assigns.empty()) sources.emplace(roles[i].assigns, use.name);
        if (!use.is_quoted && roles[i].kind != Role::whole)
          pending.emplace_back(use.name, use.name);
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

bool brings_signs(const text::Value& value, const text::Found& found) {
  return found.brings_any(value, text::kShellSigns);
}

// In code of an unknown language a path is safe between quotes of its own, if it has no escapes.
bool is_safe_in_code(const text::Value& value, const text::Found& found) {
  if (!brings_signs(value, found)) return true;
  return !found.adds_any("\"'`$\\@") &&
         std::ranges::all_of(found.findings, [&](const match::Finding& finding) {
           return match::is_one_of(match::byte_at(value.text(), finding.head.begin - 1), "\"'");
         });
}

class ShellEdit {
 public:
  ShellEdit(text::Editor& editor, const ShellScript& script, Shell shell)
      : editor_(editor), script_(script), shell_(shell) {
    if (shell == Shell::sh) split_ = split_variables(script);
  }

  void run() {
    for (const auto& [begin, end] : script_.comments) editor_.edit_plain(begin, end);
    for (const HereDocument& document : script_.here_documents) edit(document);
    for (const Command& command : script_.commands) {
      const std::vector<Role> roles = roles_in(command);
      for (std::size_t i = 0; i < roles.size(); ++i)
        edit(command, command.words[i].value, roles[i]);
    }
  }

 private:
  void edit(const Command& command, text::Value word, const Role& role) {
    // The value of an assignment starts a string, so a blank in it is part of a name.
    if (role.kind == Role::whole && !role.assigns.empty())
      word.remove_prefix(word.text().find('=') + 1);
    text::Found found = editor_.find(word);
    if (!found) return;
    const std::string why = obstacle(command, word, role, found);
    why.empty() ? write_in_word(editor_, word, found, shell_) : editor_.refuse(word, found, why);
  }

  // Why the new path cannot be written here; empty if it can.
  std::string obstacle(const Command& command, const text::Value& word, const Role& role,
                       text::Found& found) {
    if (!script_.is_understood && brings_signs(word, found)) {
      return "the new path needs quotes, and a quote or a bracket in this script is never closed";
    }
    if (split_.contains(role.assigns) && found.brings_any(word, " \t*?[")) {
      const std::string_view use = split_.at(role.assigns);
      return "the new path would be split at " +
             editor_.position(static_cast<std::size_t>(use.data() - editor_.text().data())) +
             ", unless $" + std::string(use) + " is put in double quotes there";
    }
    const bool is_code = role.kind == Role::remote ||
                         (role.kind == Role::maybe_code && found.findings.front().head.begin > 0);
    const bool is_safe = role.kind == Role::script ? text::quote_as_command(word, found)
                                                   : !is_code || is_safe_in_code(word, found);
    if (!is_safe || (command.is_in_backticks && found.adds_any("`\\$\"")) ||
        (shell_ == Shell::sh_in_python && !fits_in_python_string(found.result(word)))) {
      return "that text is read a second time, and the new path needs quotes that cannot be added "
             "safely";
    }
    return {};
  }

  void edit(const HereDocument& document) {
    const text::Found found = editor_.find(document.body);
    if (!found) return;
    if (!is_among(document.program, {"cat", "tee"}) && !is_safe_in_code(document.body, found)) {
      return editor_.refuse(document.body, found,
                            "the here-document may be code, and the new path would need quotes");
    }
    editor_.write(document.body, found, [&](std::string_view piece) {
      return text::escaped(piece, document.expands ? "$`\\" : "");
    });
  }

  text::Editor& editor_;
  const ShellScript& script_;
  Shell shell_;
  SplitVariables split_;
};

}  // namespace

void edit_shell(text::Editor& editor, std::size_t begin, std::size_t end, Shell shell) {
  const ShellScript script = read_shell(editor.text().substr(0, end), begin, shell);
  ShellEdit(editor, script, shell).run();
}

}  // namespace paths_align::store::script
