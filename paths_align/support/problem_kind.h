#pragma once

#include <cstdint>
#include <string>

#include "paths_align/report.h"

namespace paths_align {

// What can go wrong. docs/reference.md says what each means.
enum class ProblemKind : std::uint8_t {
  alias,
  busy,
  changed,
  config,
  copy,
  database,
  drift,
  encoding,
  internal,
  interrupted,
  invalid_json,
  invalid_toml,
  invalid_xml,
  invalid_yaml,
  invalid_zstd,
  io,
  key_conflict,
  leftover,
  limit,
  link,
  needs_profile,
  not_found,
  placeholder,
  retry,
  state,
  unknown_shape,
  unproven,
  unsafe_command,
  unwritable,
  usage
};

// A report gives each kind as text, so that a later release can add to them.
std::string kind_name(ProblemKind kind);
ProblemKind kind_of(const Report::Problem& problem);

}  // namespace paths_align
