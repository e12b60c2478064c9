// Seeded documents, each built together with what it must become.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "match/ascii.h"
#include "store/json/harness.h"
#include "store/json/parse/parser.h"

namespace paths_align {
namespace {

using nlohmann::json;

struct Name {
  std::string text;
  std::string decomposed;
  std::string other_case;
};

// Old and new paths take their names from different halves, so neither lies inside the other.
const std::vector<Name> kOldNames = {{"shop", "shop", "SHOP"},
                                     {"n", "n", "N"},
                                     {"u0041", "u0041", "U0041"},
                                     {"My Work", "My Work", "my work"},
                                     {"r&d", "r&d", "R&D"},
                                     {"café", "cafe\u0301", "CAFÉ"},
                                     {"项目", "项目", "项目"},
                                     {"Мой", "Мои\u0306", "мОЙ"},
                                     {"😀", "😀", "😀"}};
const std::vector<std::string> kNewNames = {"store", "t", "C# (2)", "归档", "zoë", "50%", "🚀 x"};
const std::vector<std::string> kTailNames = {"src", "new", "a.py", "说明.md", "x_1"};

// What a neighbour of the old folder adds to its name. Only the disk can tell this one from prose.
const std::string kOnDisk = " and more";

struct Folder {
  std::string root;  // empty, `D:` or `//host/share`
  std::vector<Name> names;

  bool is_windows() const { return !root.empty(); }
  bool is_drive() const { return root.size() == 2; }
  std::string text() const {
    std::string out = root;
    for (const Name& name : names) out += "/" + name.text;
    if (is_windows()) std::replace(out.begin(), out.end(), '/', '\\');
    return out;
  }
};

// A text before and after the move.
struct Pair {
  std::string before;
  std::string after;

  Pair& operator+=(const Pair& more) {
    before += more.before;
    after += more.after;
    return *this;
  }
  Pair& operator+=(const std::string& same) { return *this += Pair{same, same}; }
};

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string out;
  for (const char c : text) out += c == from ? to : std::string(1, c);
  return out;
}

std::string percent_encoded(const std::string& text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    out += match::is_portable(c) || c == '/' || c == ':'
               ? std::string(1, c)
               : std::string{'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
  }
  return out;
}

std::string wholly_encoded(const std::string& text) {
  return replaced(replaced(percent_encoded(text), '/', "%2F"), ':', "%3A");
}

std::string shell_escaped(const std::string& text) {
  std::string out;
  for (const char c : text)
    out += match::is_one_of(c, " &#()") ? std::string{'\\', c} : std::string{c};
  return out;
}

class Author {
 public:
  explicit Author(std::uint32_t seed) : random_(seed) {
    from_.root = pick<std::string>({"", "", "D:", "D:", "//nas/team"});
    to_.root = pick<std::string>({"", "", "E:", "E:", "//box/all"});
    for (std::size_t i = below(3); i < 3; ++i) from_.names.push_back(pick(kOldNames));
    for (std::size_t i = below(3); i < 3; ++i) to_.names.push_back({pick(kNewNames), {}, {}});
    ascii_only_ = below(2) == 0;
    escapes_slashes_ = below(4) == 0 && !from_.is_windows();
  }

  match::Matcher matcher() const {
    match::Rule rule = harness::rule(from_.text(), to_.text());
    rule.siblings = {from_.names.back().text + kOnDisk};
    return match::Matcher({{rule}});
  }
  std::uint64_t mentions() const { return mentions_; }
  std::size_t below(std::size_t limit) { return random_() % limit; }

  Pair document() {
    Pair text;
    text += ascii_only_ ? "[" : "[\"é\",";
    text += value(0, 0);
    return text += "]";
  }

 private:
  template <typename T>
  T pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }

  // The old folder with `/` between its names, in any case and normal form that still names it.
  std::string stored_names() {
    std::string out;
    for (const Name& name : from_.names) {
      out += "/" + pick<std::string>({name.text, name.decomposed,
                                      from_.is_windows() ? name.other_case : name.text});
    }
    return out;
  }

  // Nothing if this move cannot be spelled in that form.
  std::optional<Pair> rare_spelling(std::size_t form, const Pair& root, const Pair& names) {
    const auto both = [&](auto spell) {
      return Pair{spell(root.before, names.before), spell(root.after, names.after)};
    };
    using Text = const std::string&;
    if (form == 6) {
      return both([](Text start, Text rest) {
        return (start.size() == 2 ? "vscode://file/" : "vscode://file") + start +
               percent_encoded(rest);
      });
    }
    if (form == 7) {
      return both([](Text start, Text rest) {
        return wholly_encoded(start.empty() ? rest : replaced(start + rest, '/', "\\"));
      });
    }
    if (from_.is_windows() || to_.is_windows()) return std::nullopt;
    if (form == 8) {
      const auto host = pick<std::string>({"//wsl$/Ubuntu", "//wsl.localhost/Debian"});
      return both([&](Text, Text rest) { return replaced(host + rest, '/', "\\"); });
    }
    if (form == 9) {
      return both(
          [](Text, Text rest) { return "vscode-remote://wsl%2Bu" + percent_encoded(rest); });
    }
    if (shell_escaped(names.before) == names.before) return std::nullopt;
    return both([](Text, Text rest) { return shell_escaped(rest); });
  }

  Pair path() {
    std::string tail;
    for (std::size_t i = below(3); i < 2; ++i) tail += "/" + pick(kTailNames);
    Pair root{from_.root, to_.root};
    Pair names{stored_names() + tail, {}};
    for (const Name& name : to_.names) names.after += "/" + name.text;
    names.after += tail;
    if (from_.is_drive() && below(2) == 0) root = {"d:", to_.is_drive() ? "e:" : to_.root};

    const std::size_t form = below(11);
    if (form > 5) {
      if (const auto rare = rare_spelling(form, root, names)) return *rare;
    }
    if (form == 0) {
      const auto uri = [](const std::string& start, const std::string& rest) {
        return (start.empty()     ? "file://"
                : start[0] == '/' ? "file:"
                                  : "file:///") +
               start + percent_encoded(rest);
      };
      return {uri(root.before, names.before), uri(root.after, names.after)};
    }
    std::string separator = "\\";
    if (form == 1 && from_.is_drive()) {
      const auto mount =
          pick<std::string>({"/", "/mnt/", "/cygdrive/", "/host_mnt/", "/run/desktop/mnt/host/"});
      if (to_.is_drive()) return {mount + "d" + names.before, mount + "e" + names.after};
      return {mount + "d" + names.before,
              replaced(to_.root + names.after, '/', to_.is_windows() ? "\\" : "/")};
    }
    if (form == 2 && from_.is_windows()) {
      const auto marked = [](const std::string& start) {
        return start.empty()     ? start
               : start[0] == '/' ? "//?/UNC" + start.substr(1)
                                 : "//?/" + start;
      };
      root = {marked(root.before), marked(root.after)};
    }
    if (from_.is_windows()) separator = pick<std::string>({"\\", "/", "\\\\"});
    return {replaced(root.before + names.before, '/', from_.is_windows() ? separator : "/"),
            replaced(root.after + names.after, '/', to_.is_windows() ? separator : "/")};
  }

  std::string look_alike() {
    if (below(3) == 0) return pick<std::string>({"x", "9"}) + from_.text();
    const std::string below_it = from_.is_windows() ? "\\a" : "/a";
    return from_.text() + pick<std::string>({"2", "-old", ".bak", "_", "备份", "（1）", " copy",
                                             " (2)", "&D", "'s Wedding", ", Wind & Fire" + below_it,
                                             " - Acme" + below_it, kOnDisk});
  }

  Pair prose() {
    const std::vector<std::pair<std::string, std::string>> frames = {
        {"cd ", " && ls a/b"}, {"File \"", "\", line 3"},
        {"x='", "' \\d+"},     {"(", ")"},
        {"见：", "。a/b"},     {"\x1b[1m", "\x1b[0m"},
        {"--in=", "\t1/2"},    {"", ""},
        {"/x;", "\u200B/y/z"}, {"Path: ", ""}};
    Pair text;
    for (std::size_t i = below(3); i < 3; ++i) {
      const auto [opening, closing] = pick(frames);
      text += opening;
      if (below(4) == 0) {
        text += look_alike();
      } else {
        text += path();
        ++mentions_;
      }
      text += closing + (i < 2 ? "\n" : "");
    }
    return text;
  }

  Pair quoted(const Pair& text, int nesting) const {
    const auto quote = [&](const std::string& plain) {
      const std::string out = json(plain).dump(-1, ' ', ascii_only_ && nesting == 0);
      return escapes_slashes_ && nesting == 0 ? replaced(out, '/', "\\/") : out;
    };
    return {quote(text.before), quote(text.after)};
  }

  Pair value(int depth, int nesting) {
    const std::size_t kind = depth > 3 ? below(3) : below(6);
    if (kind == 0) return Pair{} += pick<std::string>({"null", "-1.50E+2", "{}", R"("\n\\")"});
    if (kind < 3) return quoted(prose(), nesting);
    if (kind == 3) return quoted(container(depth, nesting + 1), nesting);
    return container(depth, nesting);
  }

  Pair container(int depth, int nesting) {
    const bool is_object = below(2) == 0;
    Pair text;
    text += is_object ? "{" : "[";
    for (std::size_t i = below(3); i < 3; ++i) {
      if (is_object) {
        Pair key = below(3) == 0 ? prose() : Pair{};
        text += quoted(key += "\n" + std::to_string(i), nesting);
        text += pick<std::string>({":", " : "});
      }
      text += value(depth + 1, nesting);
      if (i < 2) text += pick<std::string>({",", ",\r\n  "});
    }
    return text += is_object ? "}" : "]";
  }

  std::mt19937 random_;
  Folder from_;
  Folder to_;
  bool ascii_only_ = false;
  bool escapes_slashes_ = false;
  std::uint64_t mentions_ = 0;
};

constexpr std::uint32_t kSeeds = 1500;

TEST(Properties, TheResultIsExactValidAndFinal) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    Author author(seed);
    const Pair document = author.document();
    const match::Matcher matcher = author.matcher();
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + document.before);

    const harness::Result result = harness::rewrite(document.before, matcher);
    ASSERT_EQ(result.bytes, document.after);
    ASSERT_EQ(result.outcome.replacements, author.mentions());
    ASSERT_TRUE(json::accept(result.bytes));
    ASSERT_EQ(harness::rewrite(result.bytes, matcher).outcome.replacements, 0U);
    const harness::Result unfiltered =
        harness::rewrite(document.before, matcher, {.use_filter = false});
    ASSERT_EQ(unfiltered.bytes, result.bytes);
    ASSERT_EQ(unfiltered.outcome.near_misses, result.outcome.near_misses);
  }
}

TEST(Properties, NoEscapeHidesAPathFromTheFilter) {
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    Author author(seed);
    const Pair document = author.document();
    // One more level, in which any ASCII character may be an escape.
    std::string text = "\"";
    const std::size_t rarity = 1 + author.below(30);
    for (const char c : document.before) {
      if (match::is_ascii(c) && (c < ' ' || c == '"' || c == '\\' || author.below(rarity) == 0)) {
        text += {'\\', 'u', '0', '0', "01234567"[c / 16], "0123456789abcdef"[c % 16]};
      } else {
        text += c;
      }
    }
    const harness::Result result = harness::rewrite(text + '"', author.matcher());
    ASSERT_TRUE(json::accept(json::parse(result.bytes).get<std::string>()));
    ASSERT_EQ(result.outcome.replacements, author.mentions()) << text;
  }
}

// Whether nlohmann/json refuses the text for something that the scanner allows on purpose.
bool is_extension(const std::string& text) {
  try {
    return json::parse(text).is_discarded();
  } catch (const json::exception& error) {
    const std::string message = error.what();
    const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
    return says("surrogate") || says("number overflow") || says("unexpected ']'; expected '['") ||
           says("unexpected '}'; expected string literal");
  }
}

TEST(Properties, TheScannerAgreesWithAnIndependentParser) {
  constexpr std::string_view kBytes = "{}[]\",:\\ \n-+.0eEu1tn\x01\xC3\xFF";
  store::json::Parser parser;
  store::json::JsonVisitor nobody;
  std::size_t refused = 0;
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    Author author(seed);
    std::string text = author.document().before;
    for (int round = 0; round < 4 && !text.empty(); ++round) {
      const bool valid = !parser.scan(harness::Padded(text).view(), nobody);
      ASSERT_TRUE(valid == json::accept(text) || (valid && is_extension(text))) << text;
      refused += valid ? 0 : 1;
      const std::size_t at = author.below(text.size());
      const std::size_t removed = author.below(2);
      const std::size_t added = author.below(2);
      text.replace(at, removed, added, kBytes[author.below(kBytes.size())]);
    }
  }
  EXPECT_GT(refused, kSeeds / 2);
}

}  // namespace
}  // namespace paths_align
