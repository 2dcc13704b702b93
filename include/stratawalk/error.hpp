#pragma once

#include <stdexcept>

namespace stratawalk {

/// An input or an option is wrong. The message gives the place, the cause and the remedy.
/// Every other failure is some other std::exception.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stratawalk
