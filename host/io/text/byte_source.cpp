// ISA-L takes more code than zlib's gzread, but inflates about twice as fast, and inflating is the one part
// of reading that threads cannot share.
#include "host/io/text/byte_source.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "stratawalk/error.hpp"

namespace stratawalk::reading {
namespace {

using Bytes = std::span<unsigned char>;

enum class Inflated { part, whole, damaged };

// Inflates one gzip member, taking from the front of `in` and filling the front of `out`.
class Inflater {
 public:
  Inflater() {
    isal_inflate_init(&stream_);
    stream_.crc_flag = ISAL_GZIP;
  }

  Inflated step(Bytes& in, Bytes& out) {
    stream_.next_in = in.data();
    stream_.avail_in = in.size();
    stream_.next_out = out.data();
    stream_.avail_out = out.size();
    const Inflated result = run();
    in = in.last(stream_.avail_in);
    out = out.last(stream_.avail_out);
    return result;
  }

 private:
  Inflated run() {
    if (isal_inflate(&stream_) != ISAL_DECOMP_OK) return Inflated::damaged;
    return stream_.block_state == ISAL_BLOCK_FINISH ? Inflated::whole : Inflated::part;
  }
  inflate_state stream_;
};

}  // namespace

std::string display_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

struct ByteSource::State {
  static constexpr std::size_t kBufferBytes = 1 << 16;

  std::string name;
  int descriptor = -1;
  bool ended = false;
  std::vector<unsigned char> buffer = std::vector<unsigned char>(kBufferBytes);
  Bytes unread;
  bool gzip = false;
  std::optional<Inflater> member;

  ~State() {
    if (descriptor >= 0) ::close(descriptor);
  }

  [[noreturn]] void fail_from_errno() const {
    throw InputError(fmt::format("cannot read {}: {}; {}", name, std::strerror(errno),
                                 errno == EISDIR ? "name the files in it" : "check the path"));
  }

  [[noreturn]] void fail_gzip(std::string_view cause) const {
    throw InputError(
        fmt::format("{}: the gzip data is {}; download or compress the file again", name, cause));
  }

  void fill(Bytes& out) {
    while (!out.empty() && !ended) {
      const ssize_t count = ::read(descriptor, out.data(), out.size());
      if (count < 0 && errno != EINTR) fail_from_errno();
      ended = count == 0;
      out = out.subspan(std::max<ssize_t>(count, 0));
    }
  }

  // Keeps enough unread that a member's header is seen whole.
  void top_up() {
    if (unread.size() >= kBufferBytes / 8 || ended) return;
    std::copy(unread.begin(), unread.end(), buffer.begin());
    Bytes free = Bytes(buffer).subspan(unread.size());
    fill(free);
    unread = Bytes(buffer).first(buffer.size() - free.size());
  }

  bool at_gzip_header() const { return unread.size() >= 2 && unread[0] == 0x1F && unread[1] == 0x8B; }

  // Files joined with cat, and bgzip's, have several members. Archivers may pad the last with zeros.
  void inflate(Bytes& out) {
    while (!out.empty()) {
      top_up();
      if (!member) {
        if (std::ranges::all_of(unread, [](unsigned char byte) { return byte == 0; })) return;
        if (!at_gzip_header()) fail_gzip("followed by something else");
        member.emplace();
      }
      const std::size_t left = unread.size() + out.size();
      const Inflated result = member->step(unread, out);
      if (result == Inflated::damaged) fail_gzip("damaged");
      if (result == Inflated::whole) member.reset();
      if (member && unread.size() + out.size() == left) fail_gzip("truncated");
    }
  }
};

ByteSource::ByteSource(const std::string& path) : state_(std::make_unique<State>()) {
  state_->name = display_name(path);
  state_->descriptor = path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (state_->descriptor < 0) state_->fail_from_errno();
  state_->top_up();
  state_->gzip = state_->at_gzip_header();
}

ByteSource::~ByteSource() = default;

std::size_t ByteSource::read(char* bytes, std::size_t size) {
  Bytes out(reinterpret_cast<unsigned char*>(bytes), size);
  if (state_->gzip) {
    state_->inflate(out);
  } else {
    const std::size_t buffered = std::min(size, state_->unread.size());
    std::copy_n(state_->unread.begin(), buffered, out.begin());
    state_->unread = state_->unread.subspan(buffered);
    out = out.subspan(buffered);
    state_->fill(out);
  }
  return size - out.size();
}

}  // namespace stratawalk::reading
