#include <algorithm>
#include <array>

#include "store/dialect/dialect.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/text/text_store.h"

namespace paths_align::store::dialect {
namespace {

using text::Backslash;
using text::Wide;

// A string with C's escapes. `marks` are its quote, and the signs that would begin a variable.
constexpr Quote escaping(std::string_view quote, std::string_view marks,
                         std::string_view forbidden = {}, Wide wide = Wide::as_given) {
  return {quote, quote, {Backslash::codes, marks, {}, forbidden, wide}};
}

constexpr Quote raw(std::string_view open, std::string_view close, std::string_view tag = {},
                    std::string_view forbidden = {}) {
  return {open, close, {.forbidden = forbidden}, tag, true};
}

constexpr Quote of_lines(Quote quote) {
  quote.spans_lines = true;
  return quote;
}

constexpr Quote kDouble = escaping("\"", "\"");
constexpr Quote kSingle = escaping("'", "'");
constexpr Quote kLiteralSingle{"'", "'", {Backslash::marks, "'"}};
constexpr Quote kWithDollars = escaping("\"", "\"$");
constexpr Quote kTemplate = of_lines(escaping("`", "`$"));
constexpr Quote kCharacter{"'", "'", {Backslash::codes}, {}, false, true};
constexpr std::string_view kTagLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

// Of two that begin alike, the longer comes first.
constexpr std::array kC{Quote{"include \"", "\"", {.forbidden = "\"\\"}},
                        raw("R\"*(", ")*\"", kTagLetters), kDouble, kCharacter};
constexpr std::array kCSharp{raw("\"\"\"", "\"\"\"", {}, "\"{}"),
                             of_lines({"@\"", "\"", {.doubled = "\""}}),
                             of_lines({"@$\"", "\"", {.doubled = "\"{}"}}), kDouble, kCharacter};
// Before Java 18 the compiler reads the system's code page.
constexpr std::array kJava{of_lines(escaping("\"\"\"", "\"", {}, Wide::utf16)),
                           escaping("\"", "\"", {}, Wide::utf16), kCharacter};
constexpr std::array kKotlin{raw("\"\"\"", "\"\"\"", {}, "\"$"), kWithDollars, kCharacter};
constexpr std::array kGroovy{of_lines(escaping("\"\"\"", "\"$")), of_lines(escaping("'''", "'")),
                             kWithDollars, kSingle};
constexpr std::array kDart{of_lines(escaping("\"\"\"", "\"$")), of_lines(escaping("'''", "'$")),
                           kWithDollars, escaping("'", "'$")};
constexpr std::array kJavaScript{kDouble, kSingle, kTemplate};
// An attribute looks like a string, but has entities in place of escapes.
constexpr std::array kJsx{escaping("\"", "\"", "\"\\"), escaping("'", "'", "'\\"), kTemplate};
constexpr std::array kGo{kDouble, raw("`", "`"), kCharacter};
constexpr std::array kRust{raw("r*\"", "\"*", "#"), kDouble, kCharacter};
constexpr std::array kR{raw("r\"*(", ")*\"", "-"), raw("R\"*(", ")*\"", "-"), kDouble, kSingle};
constexpr std::array kPython{of_lines(escaping("\"\"\"", "\"")), of_lines(escaping("'''", "'")),
                             kDouble, kSingle};
constexpr std::array kRuby{escaping("\"", "\"#"), kLiteralSingle};
constexpr std::array kPerl{escaping("\"", "\"$@"), kLiteralSingle};
constexpr std::array kPhp{escaping("\"", "\"$", "{"), kLiteralSingle};
constexpr std::array kLua{raw("[*[", "]*]", "="), kDouble, kSingle};
// A backslash is an escape to MySQL, and to no other.
constexpr std::array kSql{Quote{"'", "'", {.doubled = "'", .forbidden = "\\"}}};
constexpr std::array kUnit{kDouble, kSingle};
constexpr std::array kDesktop{Quote{"\"", "\"", {Backslash::marks, "\"`$"}}};
constexpr std::array kGoMod{escaping("\"", "\"", "\\")};

constexpr std::array kDialects{
    Dialect{.names = "*.c *.h *.cc *.cpp *.cxx *.hh *.hpp *.hxx *.cu *.cuh *.ino *.mm",
            .comments = "// /*",
            .quotes = kC},
    Dialect{.names = "*.cs *.csx", .comments = "// /*", .quotes = kCSharp, .prefixes = "$"},
    Dialect{.names = "*.java", .programs = "java", .comments = "// /*", .quotes = kJava},
    Dialect{.names = "*.kt *.kts", .comments = "// /*", .quotes = kKotlin},
    Dialect{.names = "*.gradle *.groovy", .comments = "// /*", .quotes = kGroovy},
    Dialect{.names = "*.dart", .comments = "// /*", .quotes = kDart, .prefixes = "r"},
    Dialect{.names = "*.js *.mjs *.cjs *.ts *.mts *.cts",
            .programs = "node nodejs deno bun tsx ts-node javascript typescript",
            .comments = "// /*",
            .quotes = kJavaScript},
    Dialect{.names = "*.jsx *.tsx", .comments = "// /*", .quotes = kJsx},
    Dialect{.names = "*.go", .comments = "// /*", .quotes = kGo},
    Dialect{.names = "*.rs", .comments = "// /*", .quotes = kRust, .prefixes = "b"},
    Dialect{.names = "*.r .Rprofile", .programs = "R Rscript", .comments = "#", .quotes = kR},
    Dialect{.names = "*.py *.pyw *.pyi",
            .programs = "python* pypy* uv",
            .comments = "#",
            .quotes = kPython,
            .prefixes = "rbfut",
            .has_coding_line = true},
    Dialect{
        .names = "*.rb Gemfile Rakefile", .programs = "ruby*", .comments = "#", .quotes = kRuby},
    Dialect{.names = "*.pl *.pm", .programs = "perl*", .comments = "#", .quotes = kPerl},
    Dialect{.names = "*.php", .programs = "php*", .comments = "// # /*", .quotes = kPhp},
    Dialect{.names = "*.lua", .programs = "lua*", .comments = "--", .quotes = kLua},
    Dialect{.names = "*.sql", .comments = "-- /*", .quotes = kSql},

    // Properties.load(InputStream) reads Latin-1.
    Dialect{.names = "*.properties",
            .layout = Layout::settings,
            .comments = "# !",
            .value = {.backslash = Backslash::codes, .wide = Wide::utf16}},
    // Some of its settings are patterns.
    Dialect{.names = "*.service *.socket *.timer *.path *.mount *.automount",
            .layout = Layout::settings,
            .comments = "# ;",
            .quotes = kUnit,
            .value = {.doubled = "%", .forbidden = "\\*?["},
            .word_keys = "Exec* Environment *Paths *MountsFor *Directories Documentation Symlinks",
            .bare = {.backslash = Backslash::codes, .has_blank_code = true},
            .in_commands = "$",
            .not_in_programs = "\"'$"},
    Dialect{.names = "*.desktop",
            .layout = Layout::settings,
            .comments = "#",
            .quotes = kDesktop,
            .value = {.backslash = Backslash::codes, .has_blank_code = true},
            .word_keys = "Exec",
            .in_commands = "%",
            .not_in_programs = "%="},
    Dialect{.names = "crontab *.crontab *.cron crontab.txt",
            .layout = Layout::crontab,
            .comments = "#",
            .value = {Backslash::marks, "%"}},
    Dialect{.names = "go.mod go.work", .layout = Layout::words, .comments = "//", .quotes = kGoMod},
    Dialect{.names = "package.json package-lock.json npm-shrinkwrap.json",
            .layout = Layout::package},
    Dialect{.names = "*.ipynb", .layout = Layout::notebook},
};

const Dialect* find_dialect(std::string_view name, Names Dialect::*patterns, bool is_json = false) {
  const auto found = std::ranges::find_if(kDialects, [&](const Dialect& each) {
    return (each.layout >= Layout::package) == is_json && fits_any(name, each.*patterns);
  });
  return found == kDialects.end() ? nullptr : &*found;
}

}  // namespace

const Dialect* dialect_of_file(std::string_view name) {
  return find_dialect(name, &Dialect::names);
}

const Dialect* dialect_of_json(std::string_view name) {
  return find_dialect(name, &Dialect::names, true);
}

const Dialect* dialect_of_program(std::string_view name) {
  return find_dialect(name, &Dialect::programs);
}

bool claims(Input& input) { return dialect_of_file(input.name()) != nullptr; }

std::unique_ptr<Store> make_store(const Policy& policy) {
  const auto edit = [](text::Editor& editor, const Input& input) {
    const Dialect& dialect = *dialect_of_file(input.name());
    if (dialect.layout != Layout::code) return edit_settings(editor, dialect);
    edit_code(editor, 0, editor.text().size(), dialect);
  };
  return text::make_store(policy, edit, {.may_be_binary = true});
}

}  // namespace paths_align::store::dialect
