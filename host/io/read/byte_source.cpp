#include "host/io/read/byte_source.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>

#include "stratawalk/error.hpp"

namespace stratawalk::reading {

std::string display_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

struct ByteSource::State {
  std::string name;
  gzFile file = nullptr;

  ~State() { gzclose(file); }

  [[noreturn]] void fail_from_errno() const {
    throw InputError(fmt::format("cannot read {}: {}; {}", name, std::strerror(errno),
                                 errno == EISDIR ? "name the files in it" : "check the path"));
  }
};

ByteSource::ByteSource(const std::string& path) : state_(std::make_unique<State>()) {
  state_->name = display_name(path);
  state_->file = path == "-" ? gzdopen(::dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (state_->file == nullptr) state_->fail_from_errno();
  gzbuffer(state_->file, 1 << 15);
}

ByteSource::~ByteSource() = default;

std::size_t ByteSource::read(char* bytes, std::size_t size) {
  const std::size_t count = gzfread(bytes, 1, size, state_->file);
  int status = Z_OK;
  gzerror(state_->file, &status);
  if (status == Z_ERRNO) state_->fail_from_errno();
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) {
    throw InputError(fmt::format("{}: the gzip data is {}; download or compress the file again", state_->name,
                                 status == Z_BUF_ERROR ? "truncated" : "damaged"));
  }
  return count;
}

}  // namespace stratawalk::reading
