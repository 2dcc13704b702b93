// A shard is a valid file of its format, and of any release that wrote label 1. Each community, member or
// edge has a line of its own there, so shards join line by line.
#include <fmt/format.h>

#include <charconv>
#include <map>

#include "host/core/words.hpp"
#include "host/io/text/byte_source.hpp"
#include "host/shards/checkpoint.hpp"
#include "host/shards/label.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

/// Calls `take(line)`, with the line's end, for each line of a file that may be gzipped.
template <class Take>
void for_each_line(const std::string& path, const Take& take) {
  constexpr std::size_t kChunk = 1 << 20;
  reading::ByteSource file(path);
  std::string text;
  for (std::size_t read = 1; read > 0;) {
    const std::size_t kept = text.size();
    text.resize(kept + kChunk);
    read = file.read(text.data() + kept, kChunk);
    text.resize(kept + read);
    std::size_t begin = 0;
    for (std::size_t end = text.find('\n', kept); end != std::string::npos; end = text.find('\n', begin)) {
      take(std::string_view(text).substr(begin, end + 1 - begin));
      begin = end + 1;
    }
    text.erase(0, begin);
  }
}

class Joiner {
 public:
  Joiner(OutputFile& file, Format format) : file_(file), format_(format) {}

  void add(const std::string& path, bool is_first, bool is_last) {
    communities_.before = communities_.last;
    edges_.before = edges_.last;
    bool is_heading = format_ != Format::gmt;
    for_each_line(path, [&](std::string_view line) {
      if (format_ == Format::graphml) {
        if (trimmed(line).starts_with("<node ") || trimmed(line).starts_with("<edge "))
          return add_graphml(line);
        const bool closes = line.find("</graph") != std::string_view::npos;
        if (closes ? is_last : is_first) file_.write(line);
      } else if (std::exchange(is_heading, false)) {
        if (is_first) file_.write(line.substr(0, line.size() - (format_ == Format::json ? 1 : 0)));
      } else if (format_ != Format::json) {
        file_.write(line);
      } else if (line.starts_with('{')) {
        file_.write(communities_.last++ == 0 ? "\n" : ",\n");
        file_.write(line.substr(0, line.rfind('}') + 1));
      } else if (is_last) {
        file_.write(fmt::format("\n{}", line));
      }
    });
  }

 private:
  struct Numbering {
    std::uint64_t before = 0, last = 0;
  };

  /// Each shard numbers its communities and edges from 1: `id="c2n7"`, `id="e5"`. They are shifted.
  void add_graphml(std::string_view line) {
    std::string shifted;
    for (std::size_t at = line.find("=\""); at < line.find('>'); at = line.find("=\"")) {
      Numbering& numbering = line[at + 2] == 'e' ? edges_ : communities_;
      shifted += line.substr(0, at + 3);
      line.remove_prefix(at + 3);
      std::uint64_t number = 0;
      line.remove_prefix(std::from_chars(line.data(), line.data() + line.size(), number).ptr - line.data());
      numbering.last = numbering.before + number;
      shifted += std::to_string(numbering.last);
    }
    file_.write(shifted.append(line));
  }

  OutputFile& file_;
  Format format_;
  Numbering communities_, edges_;
};

/// The paths by their shards' numbers.
std::map<std::uint32_t, std::string> in_order(std::span<const std::string> paths, const ShardLabel& first) {
  std::map<std::uint32_t, std::string> ordered;
  for (const std::string& path : paths) {
    const ShardLabel label = read_label(path);
    const std::string difference = scans_differ(first, label);
    if (!difference.empty()) {
      throw InputError(fmt::format("{} and {} are shards of different scans: they differ in {}", paths[0],
                                   path, difference));
    }
    const auto placed = ordered.emplace(label.shard.index, path);
    if (placed.second) continue;
    throw InputError(fmt::format("{} and {} are both shard {}; give each once", placed.first->second, path,
                                 label.shard.index));
  }
  constexpr std::size_t kMostListed = 100;
  std::vector<std::uint64_t> missing;
  for (std::uint64_t index = 1; index <= first.shard.count && missing.size() < kMostListed; ++index) {
    if (!ordered.contains(index)) missing.push_back(index);
  }
  if (missing.empty()) return ordered;
  throw InputError(fmt::format("missing {} of the {} shards; scan and add {}",
                               first.shard.count - ordered.size(), first.shard.count,
                               fmt::join(missing, ",")));
}

}  // namespace

std::string join_shards(std::span<const std::string> paths, const std::filesystem::path& output,
                        const Network* network) {
  if (paths.empty()) throw InputError("no shards to join");
  if (paths.size() == 1 && Checkpoint::is_one(paths[0])) return write_finished(paths[0], output, network);
  const ShardLabel first = read_label(paths[0]);
  const Format named = format_of(output);
  const bool names_format = named != Format::tsv || output.extension() == ".tsv";
  if (names_format && named != first.format) {
    throw InputError(
        fmt::format("the shards are {0}, and joining keeps their format; name a .{0} file, not {1}",
                    name_of(first.format), output.string()));
  }
  const auto ordered = in_order(paths, first);
  OutputFile file(output, paths);
  Joiner joiner(file, first.format);
  for (const auto& [index, path] : ordered) joiner.add(path, index == 1, index == ordered.size());
  file.commit();
  return "";
}

}  // namespace stratawalk
