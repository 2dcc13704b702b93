#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <random>
#include <system_error>

#include "host/core/words.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {
namespace {

namespace fs = std::filesystem;

// Paths of uncommitted files, in a form that a signal handler may read.
std::array<std::atomic<const char*>, 64> drafts;

void replace_draft(const char* from, const char* to) {
  for (auto& slot : drafts) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

/// In lower case, without its dot.
std::string extension_of(const fs::path& path) {
  return lowered(path.extension().string().erase(0, 1));
}

bool is_open_as(const fs::path& path, int descriptor) {
  struct stat named {};
  struct stat open {};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(descriptor, &open) == 0 &&
         named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

bool is_standard_output(const fs::path& path) {
  return path.empty() || path == "-" || is_open_as(path, STDOUT_FILENO);
}

/// Only a regular file can be lost so; a terminal may well be both.
bool would_overwrite(const fs::path& output, const std::string& input) {
  const fs::path written = is_standard_output(output) ? "/dev/stdout" : output;
  std::error_code ignored;
  return fs::is_regular_file(written, ignored) &&
         (input == "-" ? is_open_as(written, STDIN_FILENO) : fs::equivalent(written, input, ignored));
}

/// Where a link leads, also if no file is there yet.
fs::path followed(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored); ++links)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

/// Files with these names would be opened by programs that cannot read our text.
constexpr std::string_view kForeignExtensions[] = {
    "xls", "xlsx",   "xlsm", "ods",   "numbers", "doc",     "docx",  "pdf", "html", "htm",  "png", "jpg",
    "svg", "rds",    "rda",  "rdata", "parquet", "feather", "arrow", "h5",  "hdf5", "h5ad", "npy", "npz",
    "pkl", "pickle", "mat",  "xml",   "gml",     "gexf",    "xgmml", "cx",  "cys",  "cyjs", "sif", "mtx",
    "gmx", "gct",    "yml",  "yaml",  "jsonl",   "zip",     "bz2",   "xz",  "zst",  "tar",  "tgz", "7z"};

}  // namespace

Format format_of(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == "gz") return format_of(path.stem());
  for (const auto& choice : choices_of(Format{})) {
    if (choice.first == extension) return choice.second;
  }
  if (std::ranges::count(kForeignExtensions, extension) == 0) return Format::tsv;
  throw InputError(
      fmt::format("{}: stratawalk does not write .{} files; name a .tsv file, or a .csv for a spreadsheet",
                  path.string(), extension));
}

Format output_format(const fs::path& path, std::optional<Format> named, std::span<const Format> suit) {
  const Format format = named ? *named : format_of(path);
  if (std::ranges::count(suit, format) > 0) return format;
  std::vector<std::string> names(suit.size());
  std::ranges::transform(suit, names.begin(), [](Format one) { return name_of(one); });
  throw InputError(fmt::format("{}this result cannot be written as {}; use one of .{}",
                               named ? "" : path.string() + ": ", name_of(format), fmt::join(names, ", .")));
}

struct OutputFile::State {
  std::string name;
  fs::path target;
  std::string draft;
  gzFile stream = nullptr;

  ~State() {
    if (stream != nullptr) gzclose(stream);
    if (draft.empty()) return;
    ::unlink(draft.c_str());
    replace_draft(draft.c_str(), nullptr);
  }

  int open_draft(const fs::path& path, fs::file_status status) {
    const bool replaces = fs::exists(status);
    if (replaces && ::access(path.c_str(), W_OK) != 0) return -1;
    target = followed(path);
    draft = (target.parent_path() / fmt::format(".stratawalk-{:08x}.part", std::random_device{}())).string();
    replace_draft(nullptr, draft.c_str());
    const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 && replaces) ::fchmod(descriptor, static_cast<mode_t>(status.permissions()));
    return descriptor;
  }

  [[noreturn]] void fail() const {
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot write {}", name));
  }
};

OutputFile::OutputFile(const fs::path& path, std::span<const std::string> inputs)
    : state_(std::make_unique<State>()) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) {
    throw InputError(fmt::format("the output {} is a folder; name a file in it", path.string()));
  }
  for (const std::string& input : inputs) {
    if (!would_overwrite(path, input)) continue;
    throw InputError(fmt::format("the output {} is also an input; name another file",
                                 is_standard_output(path) ? input : path.string()));
  }
  int descriptor = -1;
  state_->name = path.string();
  if (is_standard_output(path)) {
    state_->name = "standard output";
    descriptor = ::dup(STDOUT_FILENO);
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    descriptor = state_->open_draft(path, status);
  }
  if (descriptor < 0) {
    throw InputError(fmt::format("cannot write {}: {}; name a file in a folder that you can write to",
                                 state_->name, std::strerror(errno)));
  }
  state_->stream = gzdopen(descriptor, extension_of(path) == "gz" ? "wb1" : "wbT");
  if (state_->stream == nullptr) state_->fail();
  gzbuffer(state_->stream, 1 << 16);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view text) {
  if (gzfwrite(text.data(), 1, text.size(), state_->stream) != text.size()) state_->fail();
}

void OutputFile::commit() {
  if (gzclose(std::exchange(state_->stream, nullptr)) != Z_OK) state_->fail();
  if (!state_->draft.empty() && ::rename(state_->draft.c_str(), state_->target.c_str()) != 0) state_->fail();
}

fs::path OutputFile::draft() const {
  return state_->draft;
}

void OutputFile::discard_all() noexcept {
  for (const auto& slot : drafts) {
    if (const char* path = slot.load()) ::unlink(path);
  }
}

}  // namespace stratawalk
