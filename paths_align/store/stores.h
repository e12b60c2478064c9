#pragma once

#include <memory>
#include <vector>

#include "store/store.h"

namespace paths_align::store {

// A store of each kind for one policy, each made when it is first needed. Use one per thread.
class Stores {
 public:
  explicit Stores(Policy policy);

  // The store that reads this input, going by its name and its head.
  Store& of(Input& input);

 private:
  Policy policy_;
  std::vector<std::unique_ptr<Store>> stores_;
  std::unique_ptr<Store> wide_;  // of the last file, if that starts as UTF-16
};

}  // namespace paths_align::store
