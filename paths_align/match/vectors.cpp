#include "match/vectors.h"

#ifdef PATHS_ALIGN_AVX2
#include <simdjson.h>

namespace paths_align::match {

// "haswell" is simdjson's name for a CPU, and an OS, that can run AVX2 and the bit
// instructions that came with it.
bool has_avx2() {
  static const simdjson::implementation* const kernel =
      simdjson::get_available_implementations()["haswell"];
  static const bool is_supported = kernel != nullptr && kernel->supported_by_runtime_system();
  return is_supported;
}

bool has_avx512() { return simdjson::get_active_implementation()->name() == "icelake"; }

}  // namespace paths_align::match
#endif
