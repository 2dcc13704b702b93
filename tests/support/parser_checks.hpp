#pragma once

#include <string_view>

namespace stratawalk::test {

/// Gives any bytes to one parser, named as the folders of tests/fuzz/samples are. It may refuse them with an
/// InputError; a network that it accepts must come back the same from `convert`. Throws otherwise.
/// Returns whether it accepted them.
bool check_parser(std::string_view parser, std::string_view bytes);

}  // namespace stratawalk::test
