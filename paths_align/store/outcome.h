#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support/problem_kind.h"

// What a store has to say about one file. The caller adds the file's name.
namespace paths_align::store {

struct Fault {
  ProblemKind kind = ProblemKind::internal;
  std::string message;  // position, cause and remedy

  Report::Problem about(std::string path) const {
    return {std::move(path), kind_name(kind), message};
  }
};

// One match, or one near miss, with the decoded text around it cut to about 40 characters a side.
struct Change {
  std::string pointer;     // JSON pointer of the outermost string, or a database's cell
  std::uint64_t line = 0;  // from 1; 0 in a JSON document or a database
  std::string prefix;
  std::string before;
  std::string after;  // empty for a near miss
  std::string suffix;
  std::string near_miss;   // why the text was left; empty for a replacement
  std::uint32_t rule = 0;  // as in match::Finding
};

// The file holds an old path that by its nature cannot be rewritten safely.
struct Leftover {
  std::string kind;
  std::string remedy;
  bool mends_itself = false;  // a cache, which matters only to a user who selected it
  std::string command;        // a shell line that mends it, if there is one
  bool is_binary = false;     // the store cannot tell what made it, so the remedy is a general one

  Report::Leftover about(std::string path) const {
    return {std::move(path), kind, remedy, command};
  }
};

struct Outcome {
  std::uint64_t replacements = 0;
  std::uint64_t near_misses = 0;
  std::vector<Fault> problems;
  std::vector<Fault> warnings;
  std::vector<Change> changes;
  std::optional<Leftover> leftover;
  // If not empty, the file holds an old path and stays as it is on purpose. This says what it is.
  std::string kept;
  // The file changes, and holds reasoning whose signature may cover the text that changes.
  bool has_signed_reasoning = false;
  std::vector<std::string> notes;  // choices that the policy made, which call for no action
  bool is_unsearched = false;      // it is media, and only its first bytes were read

  // Takes in the outcome of a part of the file: a block of lines, a row or a cell.
  void add(Outcome& part);
};

// A fault that stops the work on one file. Nothing in it was changed.
class Error : public std::runtime_error {
 public:
  Error(ProblemKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  explicit Error(const Fault& fault) : Error(fault.kind, fault.message) {}
  ProblemKind kind() const { return kind_; }
  Fault fault() const { return {kind_, what()}; }

 private:
  ProblemKind kind_;
};

// The disk is full or refuses writes, which concerns more than this file.
class DiskError : public Error {
 public:
  explicit DiskError(const std::string& cause)
      : Error(ProblemKind::io, "cannot write to the database (" + cause +
                                   "). Free some space or mend the disk, and run again") {}
};

}  // namespace paths_align::store
