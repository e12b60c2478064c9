#include "store/script/shell_paths.h"

#include <algorithm>
#include <utility>

#include "match/ascii.h"
#include "match/finder.h"
#include "store/input.h"
#include "store/script/shell_quoting.h"
#include "store/script/shell_words.h"
#include "store/text/like_for_like.h"

namespace paths_align::store::script {
namespace {

using match::Finding;

constexpr std::string_view kReadTwice =
    "that text is read a second time, and the new path needs quotes that cannot be added safely";

bool brings_signs(const text::Value& value, const Finding& finding) {
  return text::Matches{{finding}, {}}.brings_any(value, text::kShellSigns);
}

// In code of an unknown language a path is safe between quotes of its own, if it has no escapes.
bool is_safe_in_code(const text::Value& value, const Finding& finding) {
  if (!brings_signs(value, finding)) return true;
  if (text::holds_any(finding.head.text, "\"'`$@")) return false;
  return finding.is_escaped ||
         (!text::Matches{{finding}, {}}.adds_any("\\") &&
          match::is_one_of(match::byte_at(value.text(), finding.path_begin() - 1), "\"'"));
}

// Any program may split an argument or a variable at its blanks, as with `CFLAGS=-I/a` or
// `concurrently "rm -r /a/dist"`. The texts are those between a path and its neighbours in the
// word.
bool looks_like_command(std::string_view before, std::string_view after, bool is_variable) {
  const bool is_sentence =
      match::is_upper(match::byte_at(before, 0)) && !text::holds_any(before, "=");
  const auto has_flag = [](std::string_view words) {
    const std::size_t blank = words.find(" -");
    return blank != std::string_view::npos &&
           (match::is_lower(match::byte_at(words, blank + 2)) ||
            match::is_one_of(match::byte_at(words, blank + 2), "-DILOW"));
  };
  const std::size_t blank = before.find(' ');
  return !is_sentence &&
         ((is_variable && before.starts_with('-')) || before.find("=-") != std::string_view::npos ||
          has_flag(before) || has_flag(after) ||
          (blank != std::string_view::npos &&
           (blank + 1 == before.size() || text::holds_any(before, "&|;>"))));
}

// Other programs run these variables' values, or split them at blanks.
bool holds_command(std::string_view variable) {
  return fits_any(variable, "*editor visual *pager *_command cc cxx *flags *_opts");
}

class ShellSearch {
 public:
  ShellSearch(const match::Matcher& rules, std::string_view code, Shell shell, int depth)
      : rules_(rules), code_(code), shell_(shell), depth_(depth) {}

  ShellPaths run() && {
    const std::vector<Finding> unread = find(code_);
    const auto is_windows = [&](const Finding& each) {
      return !each.is_escaped && is_windows_path(code_.substr(each.path_begin()));
    };
    if (shell_ == Shell::any && std::ranges::any_of(unread, is_windows)) shell_ = Shell::windows;
    script_ = read_shell(code_, shell_);
    if (shell_ == Shell::sh || shell_ == Shell::any) split_ = split_variables(script_);

    for (const auto& [first, end] : script_.comments) {
      for (Finding& finding : find(code_.substr(first, end - first)))
        text::shift(paths_.findings.emplace_back(std::move(finding)), first);
    }
    for (const HereDocument& document : script_.here_documents) search(document);
    std::vector<std::size_t> word_ends;
    for (const Command& command : script_.commands) {
      const std::vector<Role> roles = roles_in(command);
      for (std::size_t i = 0; i < roles.size(); ++i) {
        search(command, command.words[i].value, roles[i]);
        word_ends.push_back(command.words[i].end);
      }
    }
    std::ranges::sort(word_ends);
    for (const Finding& finding : unread) take_if_split(finding, word_ends);
    put_in_order();
    return std::move(paths_);
  }

 private:
  static constexpr int kMaxDepth = 4;

  std::vector<Finding> find(std::string_view text) {
    if (!rules_.filter().passes(text)) return {};
    return finder_.find_all(rules_, text);
  }

  // What a script writes to a file or a pipe may be anything, even another script.
  static bool fits_in_output(std::string_view output, Finding& finding, bool continues_line) {
    constexpr std::size_t kLookBack = 1024;
    const std::size_t floor = finding.path_begin() - std::min(finding.path_begin(), kLookBack);
    const std::size_t line =
        floor + output.substr(floor, finding.path_begin() - floor).rfind('\n') + 1;
    Finding in_line = finding;
    text::shift(in_line, 0 - line);
    if (!text::fit_into_line(output.substr(line), in_line, text::Trust::unknown, continues_line))
      return false;
    finding = std::move(in_line);
    text::shift(finding, line);
    return true;
  }

  // Where a finding of `value` stands in the code.
  static Finding place_of(const text::Value& value, const Finding& finding) {
    return {{value.file_begin(finding.path_begin()), value.file_end(finding.head.end), {}},
            {},
            finding.near_miss};
  }

  void leave(const text::Value& value, const Finding& finding, std::string_view why,
             std::size_t cause = std::string_view::npos) {
    paths_.obstacles.push_back({place_of(value, finding), std::string(why), cause});
  }

  void search(const Command& command, text::Value word, Role role) {
    if (!rules_.filter().passes(word.text())) return;
    // The value of an assignment starts a string, so a blank in it is part of a name.
    if (role.kind == Role::whole && !role.assigns.empty())
      word.remove_prefix(word.text().find('=') + 1);
    if (role.kind == Role::script && (depth_ == kMaxDepth || shell_ == Shell::windows))
      role.kind = Role::code;
    if (role.kind == Role::program && command.is_called) role.kind = Role::argument;

    std::vector<Finding> findings =
        role.kind == Role::script ? find_in_script(word) : find(word.text());
    const std::string_view text = word.text();
    for (std::size_t i = 0; i < findings.size(); ++i) {
      Finding& finding = findings[i];
      if (role.kind == Role::remote_file || (role.kind == Role::remote && finding.is_from_home()))
        finding.near_miss = match::NearMiss::other_system;
      if (!finding.replaces()) {
        paths_.findings.push_back(place_of(word, finding));
        continue;
      }
      const std::size_t floor = i > 0 ? std::min(findings[i - 1].end(), finding.path_begin()) : 0;
      const std::size_t limit =
          i + 1 < findings.size() ? findings[i + 1].path_begin() : text.size();
      const bool is_variable = !role.assigns.empty();
      const bool is_code =
          role.kind == Role::code || role.kind == Role::remote || holds_command(role.assigns) ||
          (role.kind == Role::maybe_code && finding.path_begin() > 0) ||
          (((role.kind == Role::argument && !role.is_printed) || is_variable) &&
           looks_like_command(text.substr(floor, finding.path_begin() - floor),
                              text.substr(finding.head.end, limit - finding.head.end),
                              is_variable));
      if (role.is_printed && command.is_captured &&
          !fits_in_output(text, finding, role.continues_line)) {
        leave(word, finding, text::kMayBeMisread);
      } else if (can_stand(command, word, role, finding, is_code)) {
        write(word, role, finding, limit);
      }
    }
  }

  std::vector<Finding> find_in_script(const text::Value& word) {
    const Shell inner = shell_ == Shell::any || shell_ == Shell::sh_in_python ? Shell::sh : shell_;
    ShellPaths paths = ShellSearch(rules_, word.text(), inner, depth_ + 1).run();
    for (const Obstacle& obstacle : paths.obstacles) leave(word, obstacle.finding, kReadTwice);
    return std::move(paths.findings);
  }

  bool can_stand(const Command& command, const text::Value& word, const Role& role,
                 const Finding& finding, bool is_code) {
    const text::Matches one{{finding}, {}};
    if (!script_.is_understood && brings_signs(word, finding)) {
      leave(word, finding,
            "the new path needs quotes, and a quote or a bracket in this script is never closed");
    } else if (split_.contains(role.assigns) && one.brings_any(word, " \t*?[")) {
      const std::string_view use = split_.at(role.assigns);
      leave(word, finding, "unless $" + std::string(use) + " is put in double quotes there",
            static_cast<std::size_t>(use.data() - code_.data()));
    } else if ((is_code && !is_safe_in_code(word, finding)) ||
               (command.is_in_backticks && one.adds_any("`\\$\"")) ||
               (shell_ == Shell::sh_in_python && !fits_in_python_string(one.result(word)))) {
      leave(word, finding, kReadTwice);
    } else {
      return true;
    }
    return false;
  }

  // `limit` is where the word's next path begins.
  void write(const text::Value& word, const Role& role, const Finding& finding, std::size_t limit) {
    const bool is_setting = shell_ == Shell::any || shell_ == Shell::windows;
    const std::string_view path = finding.kept_home > 0
                                      ? std::string_view(word.text()).substr(finding.path_begin())
                                      : finding.head.text;
    if (!is_setting || role.kind == Role::script || finding.is_escaped || !is_windows_path(path)) {
      paths_.findings.push_back(written_in_word(code_, word, finding, limit, shell_));
    } else if (auto written =
                   written_for_windows(word, finding, limit, role.kind == Role::program)) {
      paths_.findings.push_back(std::move(*written));
    } else {
      leave(word, finding, "the new path needs quotes, and cmd and PowerShell read them otherwise");
    }
  }

  void search(const HereDocument& document) {
    const text::Value& body = document.body;
    const bool is_data = document.program == "cat" || document.program == "tee";
    for (Finding& finding : find(body.text())) {
      if (!finding.replaces()) {
        paths_.findings.push_back(place_of(body, finding));
      } else if (!is_data && !is_safe_in_code(body, finding)) {
        leave(body, finding, "the here-document may be code, and the new path would need quotes");
      } else if (is_data && (document.is_captured || document.program == "tee") &&
                 !fits_in_output(body.text(), finding, false)) {
        leave(body, finding, text::kMayBeMisread);
      } else {
        for_each_edit(finding, [&](match::Edit& edit) {
          edit = {body.file_begin(edit.begin), body.file_end(edit.end),
                  text::escaped(edit.text, document.expands ? "$`\\" : "")};
        });
        paths_.findings.push_back(std::move(finding));
      }
    }
  }

  // An old path with a bare blank in it is several words. No shell has ever found that folder, so
  // the text is a message, or something else reads it.
  void take_if_split(Finding finding, const std::vector<std::size_t>& word_ends) {
    const auto end = std::ranges::upper_bound(word_ends, finding.path_begin());
    if (!finding.replaces() || end == word_ends.end() || *end >= finding.head.end) return;
    const std::string_view stored = finding.stored_names(code_);
    if (std::ranges::all_of(finding.head.text, [stored](char c) {
          return !match::is_one_of(c, text::kShellSigns) || match::is_one_of(c, stored);
        })) {
      paths_.findings.push_back(std::move(finding));
    } else {
      paths_.obstacles.push_back({std::move(finding), "it is not one word to the shell"});
    }
  }

  // Of two that overlap, such as a near miss and a path in a `$(…)` after it, a replacement wins.
  void put_in_order() {
    std::vector<Finding> all = std::exchange(paths_.findings, {});
    std::ranges::stable_sort(all, {}, [](const Finding& each) { return each.head.begin; });
    for (Finding& finding : all) {
      if (paths_.findings.empty() || paths_.findings.back().end() <= finding.head.begin) {
        paths_.findings.push_back(std::move(finding));
      } else if (!paths_.findings.back().replaces()) {
        paths_.findings.back() = std::move(finding);
      } else if (finding.replaces()) {
        paths_.obstacles.push_back({std::move(finding), "it is written inside another path"});
      }
    }
  }

  const match::Matcher& rules_;
  std::string_view code_;
  Shell shell_;
  int depth_;  // of scripts in words
  match::Finder finder_;
  ShellScript script_;
  SplitVariables split_;
  ShellPaths paths_;
};

}  // namespace

ShellPaths find_in_shell(const match::Matcher& rules, std::string_view code, Shell shell) {
  ShellPaths paths = ShellSearch(rules, code, shell, 0).run();
  const auto first = std::ranges::find_if(paths.findings, &Finding::replaces);
  if (shell != Shell::any || first == paths.findings.end() || rules.has_several_stages())
    return paths;
  // Once its Windows path is gone, a command is read as another shell's, and may show a new match.
  std::string result;
  match::append_edited(result, code, 0, code.size(), paths.findings);
  if (!rules.second_filter().passes(result) ||
      std::ranges::none_of(ShellSearch(rules, result, shell, 0).run().findings,
                           &Finding::replaces)) {
    return paths;
  }
  return {{}, {{*first, std::string(match::explain(match::NearMiss::matches_again))}}};
}

std::vector<std::string> values_given(std::string_view code, std::string_view variable) {
  std::vector<std::string> values;
  // Tools write a share between double quotes without escaping its backslashes.
  const bool has_share = code.find(R"(="\\)") != std::string_view::npos;
  for (const Command& command : read_shell(code, has_share ? Shell::windows : Shell::sh).commands) {
    const std::vector<Role> roles = roles_in(command);
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const std::string& word = command.words[i].value.text();
      if (roles[i].assigns == variable) values.push_back(word.substr(word.find('=') + 1));
    }
  }
  return values;
}

}  // namespace paths_align::store::script
