#include <cstddef>
#include <cstdint>

#include "tests/support/parser_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  stratawalk::test::check_parser(PARSER, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
