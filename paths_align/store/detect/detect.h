#pragma once

#include <memory>

#include "store/store.h"

// Decides which files the JSON stores get. Looking inside a file has a cost, so that is put off
// until the file is known to mention an old path.
namespace paths_align::store::detect {

// Settings and compilation databases, whose "command" strings a shell will run.
bool claims_settings(Input& input);
std::unique_ptr<Store> make_settings_store(const Policy& policy);

bool claims_json(Input& input);
std::unique_ptr<Store> make_json_store(const Policy& policy);

// For any other name: its dialect, or JSON, XML or YAML if the content is that, or else plain text.
std::unique_ptr<Store> make_unknown_store(const Policy& policy);

// A file's first bytes may say UTF-16 of more than is so: a shell appends UTF-8 to PowerShell's
// log, and binary data starts with anything.
bool starts_as_wide_text(const Input& input);
// Reads as `store` does, and also reports an old path in UTF-8, which that would not see.
std::unique_ptr<Store> make_wide_store(Store& store);

}  // namespace paths_align::store::detect
