#include "run/retries.h"

#include <algorithm>

#include "support/files.h"

namespace paths_align::run {

using drift::Chain;

std::optional<std::uint32_t> Retries::chain_for(std::string_view key, std::uint32_t current) {
  const auto is_ruled_out = [&](const drift::Step& step) {
    return !session_.options.drift && step.source == drift::kDrift;
  };
  std::vector<const Chain*> remembered;
  for (; !key.empty() && !before_.left.empty(); key = parent_of(key)) {
    const auto left = before_.left.find(key);
    if (left == before_.left.end() || std::ranges::any_of(left->second.chain, is_ruled_out))
      continue;
    remembered.insert(remembered.begin(), &left->second.chain);
    tried_.insert(left->first);
  }
  if (remembered.empty()) return std::nullopt;

  const std::vector<Chain>& chains = work_.intent.chains;
  Chain chain;
  for (const Chain* earlier : remembered) drift::extend(chain, *earlier);
  drift::extend(chain, work_.intent.whole_chain(current));
  const auto same = std::ranges::find_if(
      chains, [&](const Chain& other) { return drift::same_chain(chain, other); });
  if (same != chains.end()) return static_cast<std::uint32_t>(same - chains.begin());
  return work_.add_chain(std::move(chain));
}

void Retries::update_memory(std::uint32_t current) {
  std::erase_if(work_.memory.left, [&](const auto& left) {
    try {
      return tried_.contains(left.first) ||
             session_.fs.status(session_.location.absolute(left.first)).type ==
                 os::FileType::missing;
    } catch (const os::Error&) {
      return false;
    }
  });
  work_.memory.extend_retries(work_.intent.chains[current]);
}

}  // namespace paths_align::run
