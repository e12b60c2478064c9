#pragma once

#include <string>
#include <vector>

namespace paths_align::store {

namespace dialect {
struct Dialect;
}

// A place inside a file: the keys that lead there from the top, with `*` for any one key or list
// index. Keys lead on into JSON that a string holds. In a database the first key is a table and the
// second a column. A field with no keys is the whole record.
using Field = std::vector<std::string>;

// Some fields of some records. A record is a document, a line of JSON Lines or a row.
struct Scope {
  // Each is taken with all that lies below it. If it ends in `*`, the key there is taken too.
  std::vector<Field> fields;
  // If set, only records in which this field is a string that equals one of `values`.
  Field where;
  std::vector<std::string> values;
};

// JSON Lines that a plain rewrite would damage. Such a file is known by its first record or by the
// first that would change. It is left as it is, with a problem of the kind `needs_profile`.
struct Refusal {
  std::vector<Field> has;  // fields that the record has
  Field where;             // as in a Scope
  std::vector<std::string> values;
  std::string message;  // cause and remedy
};

// How a model's provider marks reasoning that it has signed: a string under `key`, in an object
// that also has a string under `beside`, if that is set.
struct Signature {
  std::string key;
  std::string beside;
};

// What a store may touch in a file, and how. It is data, so that a profile can state it.
struct Policy {
  std::vector<std::string> skip_keys;  // all below them is left alone, at any depth
  bool collect_changes = false;        // fill Outcome::changes
  // Keep shell commands under a "command" key runnable when the new path needs quotes.
  bool quote_commands = false;
  // The strings of its JSON record the past, as a dialogue's do, so NEW is written there as given.
  // In a project's own files, such a string may be a command that is yet to run.
  bool is_history = true;
  // Read all text as of an unknown kind, whatever its name. For a file that its own store refused.
  bool reads_as_text = false;
  // Set by the store for JSON that has other languages in its strings.
  const dialect::Dialect* dialect = nullptr;
  bool use_filter = true;   // tests turn it off to show that it changes no result
  bool blobs = false;       // rewrite BLOBs that are wholly UTF-8 text
  std::vector<Scope> take;  // empty for the whole file
  // Where a row's new path would repeat a unique key, the row that has that key already wins. The
  // old row is left as it is, with a note instead of a problem.
  bool keep_existing_rows = false;
  std::vector<Refusal> refusals;
  // One that is taken and not skipped sets Outcome::has_signed_reasoning.
  std::vector<Signature> signatures;
};

// What every run starts from: it skips "thinking", knows the providers' signatures and refuses
// Codex's rollouts. A profile that repairs such files properly clears `refusals`.
Policy default_policy();

}  // namespace paths_align::store
