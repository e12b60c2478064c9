#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "match/ascii.h"

// What SQLite tells only as the text of a CREATE statement. That text has passed its parser.
namespace paths_align::store::sqlite {

std::string quote_name(std::string_view name);
// Each name quoted, with commas between.
std::string quote_names(const std::vector<std::string>& names);
// SQL names and keywords ignore ASCII case.
inline std::string fold_name(std::string_view name) { return match::lowered(name); }

bool has_keyword(std::string_view sql, std::string_view folded_keyword);

struct ModuleCall {
  std::string module;                          // folded
  std::vector<std::string> columns;            // the arguments that are not options
  std::map<std::string, std::string> options;  // by folded name
};

// Reads CREATE VIRTUAL TABLE.
ModuleCall parse_module_call(std::string_view sql);

struct Trigger {
  struct Step {
    std::string target;  // the table written, folded; empty for a SELECT
    std::string sql;     // with its semicolon
  };

  bool before = true;
  std::string event;                 // insert, update or delete
  std::vector<std::string> columns;  // of UPDATE OF, folded
  std::string condition;             // "WHEN …", or empty
  std::vector<Step> steps;
};

// Reads CREATE TRIGGER.
Trigger parse_trigger(std::string_view sql);

}  // namespace paths_align::store::sqlite
