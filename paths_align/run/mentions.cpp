#include "run/mentions.h"

#include <memory>

#include "store/stores.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

// Each rule gets this and its number as NEW, so that a change tells which rule made it.
constexpr std::string_view kRuleTag = "paths_align_rule_";

class MentionReader {
 public:
  explicit MentionReader(const Session& session)
      : input_(session.fs, [&session] { session.check_cancelled(); }),
        stores_({.skip_keys = session.selection.skip_keys,
                 .collect_changes = true,
                 .blobs = session.selection.blobs}) {}

  Mentions read(const std::string& path, bool is_link, const match::Matcher& rules) {
    Mentions mentions;
    try {
      is_link ? input_.open_link(path) : input_.open_file(path);
      const store::Outcome outcome = stores_.of(input_).plan(input_, rules, sink_);
      mentions.is_unclear = !outcome.problems.empty() || outcome.leftover.has_value();
      for (const store::Change& change : outcome.changes) {
        const std::size_t tag = change.after.find(kRuleTag);
        if (tag == std::string::npos) continue;
        std::string_view rest = std::string_view(change.after).substr(tag + kRuleTag.size());
        if (const auto rule = to_number<std::size_t>(take_until(rest, '_')))
          mentions.rules.insert(*rule);
      }
    } catch (const os::Error& error) {
      mentions.is_unclear = error.cause() != os::Cause::missing;
    } catch (const store::Error&) {
      mentions.is_unclear = true;
    }
    input_.close();
    return mentions;
  }

 private:
  store::DroppingSink sink_;
  store::Input input_;
  store::Stores stores_;
};

}  // namespace

std::vector<Mentions> find_mentions(const Session& session,
                                    std::span<const selection::FoundFile> files, match::Stage rules,
                                    std::span<const match::Path> settled) {
  std::vector<Mentions> mentions(files.size());
  if (files.empty() || rules.empty()) return mentions;
  const std::size_t count = rules.size();
  const match::Path& here = session.location.workspace;
  const match::Path top = here.without_last(here.names().size());
  for (std::size_t i = 0; i < count; ++i)
    rules[i].to = top.joined(std::string(kRuleTag) + std::to_string(i) + "_");
  for (const match::Path& path : settled) {
    if (path.text() != "/") rules.push_back({path, path});
  }
  const match::Matcher matcher({std::move(rules)});

  std::vector<std::unique_ptr<MentionReader>> readers(session.jobs);
  parallel_for(files.size(), session.jobs, 16, [&](std::size_t index, unsigned worker) {
    session.check_cancelled();
    if (!readers[worker]) readers[worker] = std::make_unique<MentionReader>(session);
    const selection::FoundFile& file = files[index];
    mentions[index] =
        readers[worker]->read(session.location.absolute(file.key), file.is_link, matcher);
    std::erase_if(mentions[index].rules, [&](std::size_t rule) { return rule >= count; });
  });
  return mentions;
}

}  // namespace paths_align::run
