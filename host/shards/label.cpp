#include "host/shards/label.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeading = "stratawalk shard 1";  // The number is this layout's version.

fs::path label_path(const fs::path& shard) {
  return shard.parent_path() / fmt::format(".{}.shard", shard.filename().string());
}

std::string rest_of(std::istream& stream) {
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace

std::string part_text(const ScanIdentity& scan, const Shard& shard) {
  return fmt::format("{} {} {} {} {}\n{}", shard.index, shard.count, scan.version, scan.network, scan.seeds,
                     scan.options);
}

std::pair<ScanIdentity, Shard> parse_part(const std::string& text) {
  ScanIdentity scan;
  Shard shard;
  std::istringstream stream(text);
  stream >> shard.index >> shard.count >> scan.version >> scan.network >> scan.seeds >> std::ws;
  scan.options = rest_of(stream);
  return {scan, shard};
}

void commit_shard(OutputFile& file, const fs::path& path, const ShardLabel& label) {
  if (file.draft().empty()) return file.commit();
  OutputFile beside(label_path(path));
  fs::remove(label_path(path));  // An old label must never vouch for the new file.
  file.commit();
  beside.write(fmt::format("{}\n{} {}\n{}", kHeading, name_of(label.format), fs::file_size(path),
                           part_text(label.scan, label.shard)));
  beside.commit();
}

ShardLabel read_label(const fs::path& shard) {
  if (!fs::is_regular_file(shard)) throw InputError(fmt::format("{}: no such file", shard.string()));
  std::ifstream stream(label_path(shard));
  if (!stream) {
    throw InputError(
        fmt::format("{}: its label {} is missing; write shards with `scan ‹shard› I/N -o FILE`, and move "
                    "them by the folder",
                    shard.string(), label_path(shard).string()));
  }
  std::string heading, format;
  std::uintmax_t bytes = 0;
  std::getline(stream, heading) >> format >> bytes >> std::ws;
  const auto [scan, part] = parse_part(rest_of(stream));
  const bool fits = heading == kHeading && bytes == fs::file_size(shard) && part.index - 1 < part.count;
  for (const auto& choice : choices_of(Format{})) {
    if (fits && choice.first == format) return {scan, part, choice.second};
  }
  throw InputError(fmt::format(
      "{}: changed since it was written, or from another version; scan that shard again", shard.string()));
}

std::string scans_differ(const ShardLabel& first, const ShardLabel& second) {
  if (first.shard.count != second.shard.count) return "the number of shards";
  return first.format != second.format ? "the format" : first.scan.difference(second.scan);
}

bool holds_shard(const fs::path& path, const ShardLabel& label) {
  ShardLabel found;
  try {
    found = read_label(path);
  } catch (const InputError&) {
    return false;
  }
  const std::string difference = scans_differ(found, label);
  if (difference.empty()) return found.shard == label.shard;
  refuse_to_resume(path, difference);
}

void refuse_to_resume(const fs::path& path, const std::string& difference) {
  throw InputError(fmt::format(
      "cannot resume from {}: {} changed; run the scan as it was, or leave out ‹resume› to start afresh",
      path.string(), difference));
}

}  // namespace stratawalk
