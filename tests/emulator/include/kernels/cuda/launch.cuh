// Stands in for the header of the same name, which documents both functions.
#pragma once

#include <tuple>

#include "tests/emulator/runtime/device.hpp"

namespace stratawalk {

template <class... Parameters, class... Arguments>
cudaError_t try_launch(void (*kernel)(Parameters...), const LaunchShape& shape, cudaStream_t stream,
                       const Arguments&... arguments) {
  static_assert((std::is_trivially_copyable_v<Parameters> && ...), "a kernel's parameters cross as bytes");
  const std::tuple<Parameters...> parameters(arguments...);
  return emulator::launch(reinterpret_cast<const void*>(kernel), shape, stream,
                          [&] { std::apply(kernel, parameters); });
}

inline u32* dynamic_shared_words() {
  return static_cast<u32*>(emulator::dynamic_shared_memory());
}

}  // namespace stratawalk
