#include "commit/journal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>
#include <type_traits>

#include "support/text.h"

namespace paths_align::commit {
namespace {

using plan::Action;
using plan::Operation;

constexpr std::string_view kHeading = "paths_align journal version ";
constexpr std::array<std::string_view, 7> kActions{
    "edit", "replace", "create", "remove", "make-folder", "rename", "remove-folder"};
constexpr std::array<std::string_view, 3> kRoles{"ordinary", "evidence", "bookkeeping"};

[[noreturn]] void damaged() { throw std::invalid_argument("it is damaged"); }

std::string last_line(std::string_view body) {
  return "end " + std::to_string(hash_of(body)) + "\n";
}

// The order of these fields is the format.
template <typename AnyOperation, typename Visit>
void visit_operation(AnyOperation& o, Visit visit) {
  visit(o.action, o.role, o.group, o.step, o.is_applied, o.file.place, o.file.relative, o.to.place,
        o.to.relative, o.before.hash, o.before.size, o.after.hash, o.after.size, o.modified_before,
        o.ends_with_line, o.rules, o.replacements, o.slot, o.is_staged_in_place, o.record.file,
        o.record.offset, o.record.content.hash, o.record.content.size, o.record.is_version_1,
        o.is_backward);
}

template <typename AnyJournal, typename Visit>
void visit_run(AnyJournal& j, Visit visit) {
  visit(j.time, j.staging_name, j.undoes, j.undoes_failed_groups, j.is_undo_incomplete);
}

template <typename Value>
void append_field(std::string& text, const Value& value) {
  text += '\t';
  if constexpr (std::is_same_v<Value, std::string>) {
    text += escape_bytes(value);
  } else if constexpr (std::is_same_v<Value, Action>) {
    text += kActions.at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_same_v<Value, plan::Role>) {
    text += kRoles.at(static_cast<std::size_t>(value));
  } else {
    std::array<char, 24> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), &digits.back(), +value).ptr);
  }
}

template <typename Names>
std::size_t index_of(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) damaged();
  return static_cast<std::size_t>(found - names.begin());
}

template <typename Value>
void parse_field(std::string_view field, Value& value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    value = unescape_bytes(field);
  } else if constexpr (std::is_same_v<Value, Action>) {
    value = static_cast<Action>(index_of(kActions, field));
  } else if constexpr (std::is_same_v<Value, plan::Role>) {
    value = static_cast<plan::Role>(index_of(kRoles, field));
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = field == "1";
  } else {
    const std::optional<Value> number = to_number<Value>(field);
    if (!number) damaged();
    value = *number;
  }
}

// `METHOD SLOT OLD_HASH NEW_HASH CHAIN REPLACEMENTS PATH`, where a leading `/` meant the root.
Operation read_version_1_entry(std::string_view method, std::string_view line) {
  constexpr std::array<std::string_view, 4> kMethods{"exchange", "rename", "create", "database"};
  constexpr std::array kMeanings{Action::replace, Action::replace, Action::create,
                                 Action::edit_in_place};
  Operation o{.action = kMeanings.at(index_of(kMethods, method))};
  const auto read = [&](auto&... values) { (parse_field(take_until(line, ' '), values), ...); };
  read(o.slot, o.before.hash, o.after.hash, o.rules, o.replacements);
  const bool is_in_root = line.starts_with('/');
  o.file = {is_in_root ? 1U : 0U, unescape_bytes(line.substr(is_in_root ? 1 : 0))};
  o.record = {.file = std::to_string(o.slot / 512) + '/' + std::to_string(o.slot) +
                      (method == "rename" ? ".old" : ""),
              .content = {o.action == Action::edit_in_place ? o.after.hash : o.before.hash},
              .is_version_1 = true};
  return o;
}

void read_line(std::string_view line, unsigned version, Journal& journal) {
  const char separator = version == 1 ? ' ' : '\t';
  const std::string_view word = take_until(line, separator);
  const auto read = [&](auto&... values) { (parse_field(take_until(line, '\t'), values), ...); };
  if (word == "intent") {
    read(journal.intent);
  } else if (word == "memory-before") {
    read(journal.memory_before);
  } else if (word == "memory-after") {
    read(journal.memory_after);
  } else if (version == 1) {
    journal.operations.push_back(read_version_1_entry(word, line));
  } else if (word == "run") {
    visit_run(journal, read);
  } else if (word == "failed-group") {
    read(journal.failed_groups.emplace_back());
  } else if (word == "place") {
    plan::Place place;
    read(place.name, place.folder);
    journal.places.add(place.name, place.folder);
  } else if (word == "do") {
    visit_operation(journal.operations.emplace_back(), read);
  } else {
    damaged();
  }
}

}  // namespace

std::string to_text(const Journal& journal) {
  std::string text = std::string(kHeading) + "2\n";
  text.reserve(journal.operations.size() * 256);
  const auto line = [&text](const char* word) {
    return [&text, word](const auto&... values) {
      text += word;
      (append_field(text, values), ...);
      text += '\n';
    };
  };
  visit_run(journal, line("run"));
  line("intent")(journal.intent);
  line("memory-before")(journal.memory_before);
  line("memory-after")(journal.memory_after);
  for (const plan::Group group : journal.failed_groups) line("failed-group")(group);
  for (const plan::Place& place : journal.places.all()) line("place")(place.name, place.folder);
  for (const Operation& operation : journal.operations) visit_operation(operation, line("do"));
  text += last_line(text);
  return text;
}

Journal read_journal(std::string_view text) {
  std::string_view body = text.substr(0, text.rfind("\nend ") + 1);
  std::string_view rest = text;
  const std::string_view heading = take_until(rest, '\n');
  if (!heading.starts_with(kHeading)) damaged();
  const unsigned version = to_number<unsigned>(heading.substr(kHeading.size())).value_or(0);
  if (version > 2) {
    throw std::invalid_argument("a newer release wrote it (version " + std::to_string(version) +
                                ")");
  }
  if (version == 0 || text.substr(body.size()) != last_line(body)) damaged();

  take_until(body, '\n');
  Journal journal;
  if (version == 1) {
    journal.places.add(std::string(kWorkspacePlace), "");
    journal.places.add(std::string(kRootPlace), "");
  }
  while (!body.empty()) read_line(take_until(body, '\n'), version, journal);
  for (const Operation& operation : journal.operations) {
    if (std::max(operation.file.place, operation.to.place) >= journal.places.all().size() ||
        operation.changes_name() != (operation.step > 0)) {
      damaged();
    }
  }
  return journal;
}

}  // namespace paths_align::commit
