#include <algorithm>
#include <string>

#include "store/dialect/dialect.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/script/languages.h"
#include "store/text/text_store.h"

namespace paths_align::store::script {
namespace {

enum class Language : std::uint8_t {
  other,
  sh,
  csh,
  fish,
  nushell,
  powershell,
  batch,
  pth,
  dotenv
};

Language language_of_name(const Input& input) {
  if (is_named(input,
               "*.sh *.bash *.zsh *.ksh *.command activate .envrc .profile *bashrc *bash_profile "
               "*bash_aliases .aliases *zshrc *zshenv *zprofile .bash_login .bash_logout .zlogin "
               ".zlogout .kshrc .xinitrc .xprofile .xsession")) {
    return Language::sh;
  }
  if (is_named(input, "*.csh *.tcsh .cshrc .tcshrc")) return Language::csh;
  if (is_named(input, "*.fish")) return Language::fish;
  if (is_named(input, "*.nu")) return Language::nushell;
  if (is_named(input, "*.ps1 *.psm1 *.psd1")) return Language::powershell;
  if (is_named(input, "*.bat *.cmd")) return Language::batch;
  if (is_named(input, "*.pth")) return Language::pth;
  if (is_named(input, "*.env .env.*")) return Language::dotenv;
  // Git gives a hook that has no `#!` line to sh.
  const bool is_hook = !text::holds_any(input.name(), ".") &&
                       (is_named(input, "pre-* post-* commit-msg prepare-commit-msg"));
  return is_hook ? Language::sh : Language::other;
}

Language language_of_interpreter(const std::string& name) {
  if (name == "csh" || name == "tcsh") return Language::csh;
  if (name == "fish") return Language::fish;
  if (name == "nu") return Language::nushell;
  if (name == "pwsh") return Language::powershell;
  for (const char* const shell : {"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh"}) {
    if (name == shell) return Language::sh;
  }
  return Language::other;
}

// Python adds each line of a `.pth` file to its search path, but runs those that import.
void edit_pth(text::Editor& editor) {
  const std::string_view source = editor.text();
  for (std::size_t at = 0; at < source.size(); at = text::line_end(source, at) + 1) {
    if (source.substr(at).starts_with("import ")) {
      dialect::edit_code(editor, at, text::line_end(source, at),
                         *dialect::dialect_of_program("python"));
    } else {
      editor.edit_plain(at, text::line_end(source, at));
    }
  }
}

// Windows reads some files in the system's legacy code page. Warns if the edits bring the first
// character that is not ASCII into such a file.
void warn_of_code_page(text::Editor& editor, const Input& input, std::string_view advice) {
  const bool has_mark =
      input.head().starts_with("\xEF\xBB\xBF") || input.head().starts_with("\xFF\xFE");
  const auto edit = std::ranges::find_if(editor.edits(), [](const match::Edit& each) {
    return !text::is_ascii_text(each.text) && text::holds_any(each.text, ":\\");
  });
  if (has_mark || edit == editor.edits().end() || !text::is_ascii_text(editor.text())) return;
  editor.outcome().warnings.push_back(
      {ProblemKind::encoding, editor.position(edit->begin) +
                                  ": the new path is written in UTF-8, but " +
                                  std::string(advice)});
}

void edit_script(text::Editor& editor, const Input& input) {
  const auto [interpreter, begin] = edit_shebang(editor);
  const std::size_t end = editor.text().size();
  Language language = language_of_interpreter(interpreter);
  const dialect::Dialect* code = dialect::dialect_of_program(interpreter);
  if (language == Language::other && code == nullptr &&
      (begin == 0 || text::holds_any(input.name(), "."))) {
    language = language_of_name(input);
    code = dialect::dialect_of_file(input.name());
  }
  switch (language) {
    case Language::other:
      if (code != nullptr && code->layout == dialect::Layout::code)
        return dialect::edit_code(editor, begin, end, *code);
      return editor.edit_plain(begin, end, text::Trust::code);
    case Language::sh:
      return edit_shell(editor, begin, end, Shell::sh);
    case Language::csh:
      return edit_shell(editor, begin, end, Shell::csh);
    case Language::fish:
      return edit_shell(editor, begin, end, Shell::fish);
    case Language::nushell:
      return edit_nushell(editor, begin, end);
    case Language::dotenv:
      return edit_dotenv(editor);
    case Language::pth:
      edit_pth(editor);
      return warn_of_code_page(editor, input,
                               "before 3.13 Python may read this file in a legacy code page; if an "
                               "import fails, install the package again");
    case Language::powershell:
      edit_powershell(editor, begin, end);
      return warn_of_code_page(editor, input,
                               "Windows PowerShell 5 reads that only after a byte order mark; save "
                               "the file as \"UTF-8 with BOM\"");
    case Language::batch:
      edit_batch(editor);
      if (editor.text().find("65001") != std::string_view::npos) return;
      return warn_of_code_page(editor, input,
                               "cmd reads a legacy code page; put `chcp 65001` above it");
  }
}

}  // namespace

bool claims(Input& input) {
  return starts_with_shebang(input.head()) || language_of_name(input) != Language::other;
}

std::unique_ptr<Store> make_store(const Policy& policy) {
  return text::make_store(policy, edit_script);
}

}  // namespace paths_align::store::script
