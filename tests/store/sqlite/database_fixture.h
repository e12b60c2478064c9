#pragma once

#include <gtest/gtest.h>
#include <sqlite3.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "os/process.h"
#include "store/collecting_sink.h"
#include "store/sqlite/sqlite_store.h"

namespace paths_align::store::sqlite {

// The application's side: a plain connection, independent of the code under test.
class Application {
 public:
  explicit Application(const std::string& path) : handle_(nullptr, sqlite3_close) {
    sqlite3* opened = nullptr;
    EXPECT_EQ(sqlite3_open(path.c_str(), &opened), SQLITE_OK);
    handle_.reset(opened);
    sqlite3_exec(opened, "PRAGMA synchronous = OFF", nullptr, nullptr, nullptr);
  }

  sqlite3* handle() const { return handle_.get(); }

  // The rows, with `|` between values and a space between rows.
  std::string operator()(const std::string& sql) const {
    std::string rows;
    const auto add_row = [](void* data, int count, char** values, char** /*names*/) {
      auto& text = *static_cast<std::string*>(data);
      if (!text.empty()) text += ' ';
      for (int at = 0; at < count; ++at) {
        if (at != 0) text += '|';
        text += values[at] != nullptr ? values[at] : "NULL";
      }
      return 0;
    };
    EXPECT_EQ(sqlite3_exec(handle(), sql.c_str(), add_row, &rows, nullptr), SQLITE_OK)
        << sql << ": " << sqlite3_errmsg(handle());
    return rows;
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class PreviewSink final : public Sink {
 public:
  bool wants_content() const override { return false; }
  void keep(std::string_view /*bytes*/) override { ADD_FAILURE(); }
  void replace(std::string_view /*before*/, std::string_view /*after*/) override { ADD_FAILURE(); }
  void record_edits(std::string_view /*piece*/) override { ADD_FAILURE(); }
};

struct Plan {
  Outcome outcome;
  std::string edits;  // empty after a preview
};

// A record that is made by hand.
inline std::string encode(const std::vector<std::pair<TableEdits, RowEdit>>& rows) {
  std::string record;
  RecordWriter writer({}, [&](std::string_view piece) { record += piece; });
  for (const auto& [table, row] : rows) writer.add(table, row);
  writer.finish();
  return record;
}

// Hands the record over a few bytes at a time, so that every item gets to straddle two pieces.
inline Applied apply_record(const std::string& path, const std::string& record, Direction direction,
                            bool dry_run, std::vector<Change>* changes = nullptr) {
  const auto source = [&](std::uint64_t offset, char* buffer, std::size_t size) {
    const std::size_t most = record.size() < 1000 ? 7 : size;
    return record.copy(buffer, most, static_cast<std::size_t>(offset));
  };
  return sqlite::apply(path, source, direction, dry_run, changes);
}

class DatabaseTest : public ::testing::Test {
 protected:
  using Counts = std::pair<std::uint64_t, std::uint64_t>;  // changed and left

  void SetUp() override {
    os::declare_standalone();  // Application shares our SQLite, which therefore sees its locks
    folder_ = std::filesystem::temp_directory_path() /
              std::string("paths_align %41#").append(std::to_string(std::random_device()()));
    ASSERT_TRUE(std::filesystem::create_directory(folder_));
    path_ = file("app.db");
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string file(const std::string& name) const {
    const std::u8string text = (folder_ / name).generic_u8string();
    return {text.begin(), text.end()};
  }

  std::string sql(const std::string& statements) const { return Application(path_)(statements); }

  std::map<std::string, std::string> snapshot() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      std::ostringstream content;
      content << std::ifstream(entry.path(), std::ios::binary).rdbuf();
      files[entry.path().filename().string()] = content.str();
    }
    return files;
  }

  Plan make_plan(bool dry_run) {
    match::Stage stage;
    for (const auto& [from, to] : moves_) {
      const auto old_path = match::Path::parse(from);
      const auto new_path = match::Path::parse(to);
      if (old_path && new_path) stage.push_back({*old_path, *new_path, std::nullopt});
    }
    Input input(os::native_file_system());
    input.open_file(path_);
    PreviewSink preview;
    harness::CollectingSink real;
    Outcome outcome =
        make_store_with_rules(policy_, row_rules_)
            ->plan(input, match::Matcher({stage}), dry_run ? static_cast<Sink&>(preview) : real);
    return {std::move(outcome), real.edits};
  }

  std::vector<std::string> listed_paths() {
    Input input(os::native_file_system());
    input.open_file(path_);
    std::vector<std::string> paths;
    make_store_with_rules(policy_, {})->list_paths(input, [&](std::string_view path) {
      paths.emplace_back(path);
    });
    return paths;
  }

  // A real run, after a preview that must agree with it.
  store::Outcome migrate() {
    const Plan preview = make_plan(true);
    const Plan real = make_plan(false);
    EXPECT_EQ(preview.outcome.replacements, real.outcome.replacements);
    EXPECT_EQ(preview.outcome.changes.size(), real.outcome.changes.size());
    EXPECT_EQ(preview.outcome.notes, real.outcome.notes);
    edits_ = real.edits;
    EXPECT_EQ(edits_.empty(), real.outcome.replacements == 0);
    if (!edits_.empty()) {
      EXPECT_EQ(run(Direction::forward).second, 0U);
    }
    return real.outcome;
  }

  // The same, and a second call must find nothing more to do.
  Counts run(Direction direction) {
    const Applied preview = apply_record(path_, edits_, direction, true);
    const Applied real = apply_record(path_, edits_, direction, false);
    EXPECT_EQ(Counts(preview.changed, preview.left), Counts(real.changed, real.left));
    EXPECT_EQ(apply_record(path_, edits_, direction, false).changed, 0U);
    return {real.changed, real.left};
  }
  Counts undo() { return run(Direction::backward); }

  // The kind and the message, or "none".
  template <typename Action>
  static std::string error_of(const Action& action) {
    try {
      action();
    } catch (const Error& error) {
      return kind_name(error.kind()) + ": " + error.what();
    }
    return "none";
  }

  void expect_refusal(const std::string& kind, const std::string& words) {
    const auto before = snapshot();
    const std::string preview = error_of([&] { make_plan(true); });
    EXPECT_TRUE(preview.starts_with(kind + ": ")) << preview;
    EXPECT_NE(preview.find(words), std::string::npos) << preview;
    EXPECT_EQ(
        error_of([&] { apply_record(path_, make_plan(false).edits, Direction::forward, false); }),
        preview);
    EXPECT_TRUE(snapshot() == before);
  }

  std::filesystem::path folder_;
  std::string path_;
  std::vector<std::pair<std::string, std::string>> moves_{{"/old", "/new"}};
  std::string edits_;
  Policy policy_{.collect_changes = true};
  std::vector<RowRule> row_rules_;
};

}  // namespace paths_align::store::sqlite
