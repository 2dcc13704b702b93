#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace stratawalk::reading {

/// What messages call the file at `path`.
std::string display_name(const std::string& path);

/// The bytes of a file or of standard input (`-`), inflated where they are gzip.
class ByteSource {
 public:
  explicit ByteSource(const std::string& path);
  ~ByteSource();

  /// Gives fewer than `size` bytes only at the end.
  std::size_t read(char* bytes, std::size_t size);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stratawalk::reading
