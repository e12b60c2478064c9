#include "store/reader.h"

#include <utility>

#include "store/policy.h"
#include "store/store.h"

namespace paths_align::store {
namespace {

// A store reports a mention only if it could replace it. So each rule leads to a plain path of its
// own, which any syntax can hold.
match::Stage with_plain_ends(match::Stage rules, std::span<const match::Path> settled) {
  for (std::size_t i = 0; i < rules.size(); ++i) {
    match::Path& to = rules[i].to;
    to = to.without_last(to.names().size()).joined("paths_align_" + std::to_string(i) + "_");
  }
  for (const match::Path& path : settled) {
    if (path.text() != "/") rules.push_back({path, path});
  }
  return rules;
}

Policy with_changes(Policy policy) {
  policy.collect_changes = true;
  return policy;
}

}  // namespace

Sought::Sought(match::Stage rules, std::span<const match::Path> settled)
    : count_(rules.size()), matcher_({with_plain_ends(std::move(rules), settled)}) {}

Reader::Reader(os::FileSystem& fs, Policy policy, std::function<void()> check_cancelled)
    : input_(fs, std::move(check_cancelled)),
      stores_(policy),
      stores_with_changes_(with_changes(std::move(policy))) {}

Reader& Reader::open(const std::string& path, bool is_link) {
  is_link ? input_.open_link(path) : input_.open_file(path);
  return *this;
}

std::optional<Fault> Reader::list_paths(const PathVisitor& visit) {
  return stores_.of(input_).list_paths(input_, visit);
}

Outcome Reader::preview(const match::Matcher& rules) {
  Sink sink;
  return stores_.of(input_).plan(input_, rules, sink);
}

Outcome Reader::rewrite(const match::Matcher& rules, std::string& content) {
  content = input_.bytes();
  TextSink sink;
  Outcome outcome = stores_.of(input_).plan(input_, rules, sink);
  if (outcome.replacements > 0) content = sink.result(content);
  return outcome;
}

Mentions Reader::mentions(const Sought& sought) {
  Sink sink;
  const Outcome outcome = stores_with_changes_.of(input_).plan(input_, sought.matcher_, sink);
  Mentions found{.is_unclear = !outcome.problems.empty() || outcome.leftover.has_value()};
  for (const Change& change : outcome.changes) {
    if (change.near_miss.empty() && change.rule < sought.count_) found.rules.insert(change.rule);
  }
  return found;
}

void read_each(os::FileSystem& fs, const Policy& policy, const Workers& workers, std::size_t count,
               const ReadTask& task, bool is_shown) {
  std::vector<std::optional<Reader>> readers(workers.jobs);
  const auto read = [&](std::size_t index, unsigned worker) {
    std::optional<Reader>& reader = readers[worker];
    task(index, worker, reader ? *reader : reader.emplace(fs, policy, workers.check_cancelled));
  };
  workers.for_each(count, 16, read, is_shown);
}

}  // namespace paths_align::store
