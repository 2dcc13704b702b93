// An image is one line of JSON, with the version and each array's name and size, and then the arrays.
#include "stratawalk/arrays.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "stratawalk/error.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

/// Each array starts on a cache line, which suits the alignment of every type and vector.
constexpr std::size_t kAlignment = 64;

using Sizes = std::vector<std::pair<std::string, std::size_t>>;

std::size_t padding_after(std::size_t bytes) {
  return (kAlignment - bytes % kAlignment) % kAlignment;
}

Sizes parse_head(std::string_view line) try {
  const auto head = nlohmann::json::parse(line);
  const std::string written_by = head.at("stratawalk");
  if (written_by == version()) return head.at("arrays");
  throw InputError(fmt::format("this comes from stratawalk {}, but here is {}; use one version throughout",
                               written_by, version()));
} catch (const nlohmann::json::exception&) {
  throw InputError("these are not arrays that stratawalk saved");
}

}  // namespace

const Arrays::Bytes& Arrays::bytes_of(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &Entry::first);
  if (found == all_.end()) throw InputError(fmt::format("the saved arrays have no {}", name));
  return found->second;
}

void Arrays::save(const std::function<void(std::string_view)>& write) const {
  const auto write_padded = [&](std::string_view bytes) {
    write(bytes);
    write(std::string(padding_after(bytes.size()), '\0'));
  };
  Sizes sizes;
  for (const auto& [name, bytes] : all_) sizes.emplace_back(name, bytes.size());
  write_padded(nlohmann::json{{"stratawalk", version()}, {"arrays", sizes}}.dump() + '\n');
  for (const Entry& entry : all_) write_padded({entry.second.data(), entry.second.size()});
}

Arrays Arrays::view(const Bytes& image) {
  const std::string_view head(image.begin(), std::ranges::find(image, '\n'));
  std::size_t end = head.size() + 1;
  Arrays arrays;
  for (const auto& [name, size] : parse_head(head)) {
    const std::size_t begin = end + padding_after(end);
    if (begin > image.size() || size > image.size() - begin)
      throw InputError("the saved arrays are cut short");
    arrays.add(name, image.part(begin, size));
    end = begin + size;
  }
  return arrays;
}

Arrays Arrays::map(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const auto size = static_cast<std::size_t>(file < 0 ? 0 : lseek(file, 0, SEEK_END));
  void* const pages = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const int cause = errno;
  if (file >= 0) close(file);
  if (pages == MAP_FAILED) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(cause)));
  const std::shared_ptr<void> mapping(pages, [size](void* start) { munmap(start, size); });
  return view({{static_cast<const char*>(pages), size}, mapping});
}

void Arrays::add_texts(const std::string& name, std::span<const std::string> texts) {
  std::vector<char> letters;
  std::vector<std::uint64_t> lengths;
  for (const std::string& text : texts) {
    letters.insert(letters.end(), text.begin(), text.end());
    lengths.push_back(text.size());
  }
  add(name, SharedArray(std::move(letters)));
  add("lengths of " + name, SharedArray(std::move(lengths)));
}

std::vector<std::string> Arrays::get_texts(const std::string& name) const {
  std::string_view rest(bytes_of(name).data(), bytes_of(name).size());
  std::vector<std::string> texts;
  for (const std::uint64_t length : get<std::uint64_t>("lengths of " + name))
    rest.remove_prefix(texts.emplace_back(rest.substr(0, length)).size());
  return texts;
}

}  // namespace stratawalk
