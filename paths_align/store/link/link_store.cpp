#include <algorithm>

#include "match/finder.h"
#include "os/process.h"
#include "store/kinds.h"
#include "store/policy.h"

namespace paths_align::store::link {
namespace {

std::optional<match::Path> moved(const match::Matcher& rules, std::string_view text) {
  const std::optional<match::Path> path = match::Path::parse(text);
  return path ? match::moved(rules, *path) : std::nullopt;
}

class LinkStore final : public Store {
 public:
  explicit LinkStore(const Policy& policy) : collect_changes_(policy.collect_changes) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    visit(input.head());
    return std::nullopt;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    const std::string target(input.head());
    // What follows a `..` is kept as it is, since its meaning depends on the links before it.
    const std::size_t end = std::min((target + "/").find("/../"), target.find_last_not_of('/') + 1);
    const std::optional<match::Path> head = moved(rules, std::string_view(target).substr(0, end));
    if (!head || !moved(rules, target)) return {};
    if (head->is_windows() != os::is_windows()) {
      return {.warnings = {{ProblemKind::link, "this link was left: it cannot lead to " +
                                                   head->text() + " on this system"}}};
    }

    const std::string new_target = head->text() + target.substr(end);
    sink.replace(target, new_target);
    Outcome outcome{.replacements = 1};
    if (collect_changes_) {
      const std::uint32_t rule = match::Finder().find_all(rules, target).at(0).rule;
      outcome.changes.push_back({.before = target, .after = new_target, .rule = rule});
    }
    return outcome;
  }

 private:
  bool collect_changes_;
};

}  // namespace

bool claims(Input& input) { return input.is_link(); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return std::make_unique<LinkStore>(policy);
}

}  // namespace paths_align::store::link
