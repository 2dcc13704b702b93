// A fibre that the sanitizers know of. The runtime is built without them, and tells whichever the program
// has.
#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <functional>

namespace stratawalk::emulator {

/// To ThreadSanitizer each fibre is a thread, and switching between them orders nothing. What does is said by
/// these two: all that came before a `release` is ordered before what follows an `acquire` of that address.
void release(void* address);
void acquire(void* address);

/// It belongs to the system thread that made it, and lives as long as the program.
class Fibre {
 public:
  /// `body` never returns. Fibres that take turns should differ in `number`.
  Fibre(std::function<void()> body, unsigned number);

  /// From outside: runs the body until it suspends.
  void resume();
  /// From inside: goes back to the caller of `resume`.
  void suspend();

 private:
  struct Stack {
    const void* bottom = nullptr;
    std::size_t size = 0;
  };

  std::function<void()> body_;
  boost::context::fiber inside_, outside_;
  Stack own_stack_, outer_stack_;
  void* own_identity_ = nullptr;  ///< ThreadSanitizer's, as is the next.
  void* outer_identity_ = nullptr;
};

}  // namespace stratawalk::emulator
