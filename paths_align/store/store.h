#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "match/matcher.h"
#include "store/input.h"
#include "store/outcome.h"
#include "store/policy.h"

// A store knows one kind of file: where paths stand in it, and how a new one is written there.
namespace paths_align::store {

// Receives a store's plan for one file. A store never writes, so a preview is the same plan with
// this base class, which drops it. What a sink has received counts only if the outcome has
// replacements.
class Sink {
 public:
  virtual ~Sink() = default;

  // False in a preview. A store may then call nothing, and only count.
  virtual bool wants_content() const { return false; }

  // For a file that is replaced as a whole: its bytes from the start, in order and in pieces of
  // any size. What follows the last piece is kept. For a link, the bytes are its target.
  virtual void keep(std::string_view /*bytes*/) {}
  virtual void replace(std::string_view /*before*/, std::string_view /*after*/) {}

  // For a file that is edited in place: the next piece of the record that store/in_place.h applies.
  virtual void record_edits(std::string_view /*piece*/) {}
};

using PathVisitor = std::function<void(std::string_view text)>;

// Made for one Policy, and keeps its buffers: use one per thread. Both functions throw os::Error or
// store::Error about the one file.
class Store {
 public:
  virtual ~Store() = default;

  // Visits each decoded value that the policy takes and that begins like an absolute path or a
  // `file:` URI. Returns what kept it from reading the file, if anything did.
  virtual std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) = 0;
  // A broken file is a problem only if it may hold an old path.
  virtual Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) = 0;
};

// Collects a store's plan as the file's new content.
class TextSink final : public Sink {
 public:
  bool wants_content() const override { return true; }
  void keep(std::string_view bytes) override { replace(bytes, bytes); }
  void replace(std::string_view before, std::string_view after) override {
    used_ += before.size();
    text_ += after;
  }

  std::string result(std::string_view original) const {
    return std::string(text_).append(original.substr(used_));
  }

 private:
  std::size_t used_ = 0;
  std::string text_;
};

}  // namespace paths_align::store
