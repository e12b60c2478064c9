#include "profile/application.h"

namespace paths_align::profile {

Applications load_applications(os::FileSystem& /*fs*/) { return {}; }

}  // namespace paths_align::profile
