#include "drift/memory.h"

#include <algorithm>
#include <iterator>

#include "drift/state_json.h"
#include "support/failure.h"
#include "support/json_file.h"

namespace paths_align::drift {
namespace {

using namespace state;

// Version 1 lacks the fields that are read with a default.
constexpr unsigned kStateVersion = 2;

Json write_hash(Hash hash) { return hash; }
Hash read_hash(const Json& json) { return json.get<Hash>(); }

Json write_location(const Location& location) {
  return {{"root", write_optional(location.root, write_path)},
          {"workspace", write_path(location.workspace)}};
}
Location read_location(const Json& json) {
  return {read_optional(json.at("root"), read_path), read_path(json.at("workspace"))};
}

Json write_alias(const Alias& alias) {
  return {{"old", write_path(alias.from)}, {"new", write_path(alias.to)}};
}
Alias read_alias(const Json& json) {
  Alias alias{read_path(json.at("old")), read_path(json.at("new"))};
  if (alias.from.text() == "/") throw BadJson("not a rule");
  return alias;
}

Json write_watched(const WatchedAlias& watched) {
  Json json = write_alias(watched.alias);
  json["paused"] = watched.paused;
  return json;
}
WatchedAlias read_watched(const Json& json) {
  return {read_alias(json), json.at("paused").get<bool>()};
}

Json write_rule(const match::Rule& rule) {
  Json json = write_alias({rule.from, rule.to});
  json["next_names"] = write_optional(rule.next_names, write_strings);
  if (!rule.siblings.empty()) json["siblings"] = write_strings(rule.siblings);
  return json;
}
match::Rule read_rule(const Json& json) {
  Alias alias = read_alias(json);
  return {std::move(alias.from), std::move(alias.to),
          read_optional(json.at("next_names"), read_strings),
          read_strings(list_at(json, "siblings"))};
}

Json write_step(const Step& step) {
  return {{"source", write_string(step.source)}, {"rules", write_list(step.rules, write_rule)}};
}
Step read_step(const Json& json) {
  return {read_string(json.at("source")), read_list(json.at("rules"), read_rule)};
}
Json write_chain(const Chain& chain) { return write_list(chain, write_step); }
Chain read_chain(const Json& json) { return read_list(json, read_step); }

Json write_doubt(const Doubt& doubt) {
  return {{"path", write_string(doubt.key)}, {"rule", write_rule(doubt.rule)}};
}
Doubt read_doubt(const Json& json) {
  return {read_string(json.at("path")), read_rule(json.at("rule"))};
}

// Many files share one chain, which is written once.
Json write_retries(const Memory& memory) {
  Json groups = Json::array();
  std::map<std::string, std::size_t> group_of_text;
  std::map<const Chain*, std::size_t> group_of;
  for (const auto& [key, retry] : memory.retries) {
    const auto [group, is_unseen] = group_of.try_emplace(retry.chain.get());
    if (is_unseen) {
      Json chain = write_chain(*retry.chain);
      group->second = group_of_text.try_emplace(chain.dump(), groups.size()).first->second;
      if (group->second == groups.size())
        groups.push_back({{"chain", std::move(chain)}, {"files", Json::array()}});
    }
    groups[group->second]["files"].push_back({{"path", write_string(key)},
                                              {"fault", write_optional(retry.fault, write_hash)},
                                              {"stamp", write_optional(retry.stamp, write_hash)},
                                              {"was_missing", retry.was_missing}});
  }
  return groups;
}

void read_retries(const Json& groups, Memory& memory) {
  for (const Json& group : groups) {
    const auto chain = std::make_shared<const Chain>(read_chain(group.at("chain")));
    for (const Json& file : group.at("files")) {
      memory.retries[read_string(file.at("path"))] = {
          chain, read_optional(file.at("fault"), read_hash),
          read_optional(file.value("stamp", Json()), read_hash), file.value("was_missing", false)};
    }
  }
}

template <typename Read>
auto read_state(std::string_view text, Read read) -> std::optional<decltype(read(Json()))> {
  try {
    return read(parse_versioned(text, kStateVersion));
  } catch (const NewerVersion& error) {
    throw Failure(
        ProblemKind::state,
        std::string("its state cannot be used: ") + error.what() + ". Upgrade paths_align",
        std::string(selection::kStateName));
  } catch (const BadJson&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

void Memory::extend_retries(const Chain& later) {
  std::map<std::shared_ptr<const Chain>, std::shared_ptr<Chain>> extended;
  for (auto& [key, retry] : retries) {
    if (key == selection::kAliasTableName) continue;
    std::shared_ptr<Chain>& chain = extended[retry.chain];
    if (!chain) {
      chain = std::make_shared<Chain>(*retry.chain);
      extend(*chain, later);
    }
    retry.chain = chain;
  }
}

void Memory::follow(const Chain& move) {
  if (move.empty() || (doubts.empty() && aliases.empty())) return;
  const match::Matcher rules = matcher_for(move);
  for (Doubt& doubt : doubts) doubt.rule.to = destination(rules, doubt.rule.to);
  std::erase_if(doubts, [](const Doubt& doubt) { return doubt.rule.from.same_as(doubt.rule.to); });
  if (move.front().source != kDrift) return;
  for (WatchedAlias& watched : aliases) watched.alias = after_drift(watched.alias, move, rules);
}

Chain Intent::whole_chain(std::size_t index) const {
  Chain whole;
  for (const Step& step : chains.at(index)) {
    if (step.source == kSameAliases) {
      std::ranges::copy_if(chains.front(), std::back_inserter(whole),
                           [](const Step& first) { return first.source == kAlias; });
    } else {
      whole.push_back(step);
    }
  }
  return whole;
}

std::string to_text(const Memory& memory) {
  if (!memory.location && memory.other_names.empty() && !memory.selection &&
      memory.aliases.empty() && memory.retries.empty() && memory.doubts.empty()) {
    return {};
  }
  const Json json{{"version", kStateVersion},
                  {"location", write_optional(memory.location, write_location)},
                  {"other_names", write_list(memory.other_names, write_location)},
                  {"earlier", write_list(memory.earlier, write_location)},
                  {"selection", write_optional(memory.selection, write_hash)},
                  {"aliases", write_list(memory.aliases, write_watched)},
                  {"left", write_retries(memory)},
                  {"doubts", write_list(memory.doubts, write_doubt)}};
  return json.dump(2) + '\n';
}

std::optional<Memory> read_memory(std::string_view text) {
  if (text.empty()) return Memory();
  return read_state(text, [](const Json& json) {
    Memory memory{read_optional(json.at("location"), read_location),
                  read_list(json.at("other_names"), read_location),
                  read_list(json.at("earlier"), read_location),
                  read_optional(json.at("selection"), read_hash),
                  read_list(json.at("aliases"), read_watched)};
    read_retries(json.at("left"), memory);
    memory.doubts = read_list(list_at(json, "doubts"), read_doubt);
    return memory;
  });
}

std::string to_text(const Intent& intent) {
  return Json{{"version", kStateVersion},
              {"chains", write_list(intent.chains, write_chain)},
              {"skip_keys", write_strings(intent.skip_keys)},
              {"table_drift", write_chain(intent.table_edit.drift)},
              {"record", write_optional(intent.table_edit.record, write_alias)},
              {"forget", write_optional(intent.table_edit.forget, write_path)},
              {"blobs", intent.blobs}}
      .dump();
}

std::optional<Intent> read_intent(std::string_view text) {
  return read_state(text, [](const Json& json) {
    return Intent{read_list(json.at("chains"), read_chain),
                  read_strings(json.at("skip_keys")),
                  {read_chain(json.at("table_drift")), read_optional(json.at("record"), read_alias),
                   read_optional(json.at("forget"), read_path)},
                  json.value("blobs", false)};
  });
}

}  // namespace paths_align::drift
