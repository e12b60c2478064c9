#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "paths_align/paths_align.h"

namespace paths_align::cli {

enum class Program { align, migrate };
enum class Action {
  align,
  doctor,
  migrate,
  undo,
  history,
  prune,
  list,
  forget,
  init,
  profiles,
  show_text,
  refuse
};

// A command line, understood.
struct Request {
  Program program = Program::align;
  Action action = Action::align;
  Options options;
  std::string old_path;
  std::string new_path;
  std::string text;  // the help or version to show, or why the command line is refused
  bool json = false;
  bool quiet = false;
  bool strict = false;
  bool stat = false;
  bool only_near_misses = false;
  Colour colour = Colour::automatic;
  std::vector<std::string> command;  // to run afterwards

  std::string program_name() const {
    return program == Program::align ? "paths_align" : "paths_migrate";
  }
};

Request parse_arguments(Program program, std::vector<std::string> arguments);

}  // namespace paths_align::cli
