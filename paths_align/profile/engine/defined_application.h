#pragma once

#include <memory>
#include <string>

#include "profile/application.h"
#include "profile/engine/definition.h"

namespace paths_align::profile {

// The application that a profile describes, wherever this user has it.
std::unique_ptr<Application> make_application(os::FileSystem& fs, Definition definition,
                                              std::string source);

}  // namespace paths_align::profile
