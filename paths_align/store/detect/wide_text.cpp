#include "store/detect/detect.h"

#include <algorithm>

#include "match/finder.h"
#include "store/binary/binary_store.h"
#include "store/encoding.h"
#include "store/pieces.h"

namespace paths_align::store::detect {
namespace {

class WideStore final : public Store {
 public:
  explicit WideStore(Store& store) : store_(store) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    return store_.list_paths(input, visit);
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    Outcome outcome = store_.plan(input, rules, sink);
    if (outcome.leftover || !outcome.problems.empty()) return outcome;
    // Any byte may stand before a path in binary data, so near misses count too.
    const auto holds_narrow_path = [&](std::string_view piece, bool /*is_first*/,
                                       bool /*is_last*/) {
      return std::ranges::any_of(match::Finder().find_all(rules, piece), [](const auto& each) {
        return each.near_miss != match::NearMiss::longer_name;
      });
    };
    if (!any_piece(input, holds_narrow_path)) return outcome;
    if (Encoding::detect(input.head()).bom_size == 0) return binary::plan(input, rules);
    outcome.problems.push_back({ProblemKind::encoding,
                                "the file starts as UTF-16, but has the old path in UTF-8 too; "
                                "save all of it in one encoding, and run again"});
    return outcome;
  }

 private:
  Store& store_;
};

}  // namespace

bool starts_as_wide_text(const Input& input) {
  return Encoding::detect(input.head()).unit_size > 1;
}

std::unique_ptr<Store> make_wide_store(Store& store) { return std::make_unique<WideStore>(store); }

}  // namespace paths_align::store::detect
