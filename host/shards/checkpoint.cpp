#include "host/shards/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <fstream>
#include <system_error>

#include "host/core/words.hpp"
#include "host/shards/label.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeading = "stratawalk checkpoint 1\n";  // The number is this layout's version.
constexpr std::size_t kVersionAt = kHeading.size() - 2;
constexpr char kBatch = 'B', kDraft = 'D', kNames = 'N', kTypes = 'T';

struct RecordHead {
  std::uint64_t size, checksum;
};

std::uint64_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class... Values>
void put(std::string& bytes, const Values&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

std::string_view take_bytes(std::string_view& bytes, std::size_t size) {
  if (size > bytes.size()) throw InputError("the checkpoint is damaged; delete it");
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <class... Values>
void take(std::string_view& bytes, Values&... values) {
  (std::memcpy(&values, take_bytes(bytes, sizeof values).data(), sizeof values), ...);
}

std::vector<Community> decode(std::string_view bytes) {
  std::vector<Community> batch;
  while (!bytes.empty()) {
    Community& community = batch.emplace_back();
    std::uint64_t letters = 0, members = 0;
    take(bytes, letters, members, community.level, community.sharpness);
    community.name = take_bytes(bytes, letters);
    while (community.members.size() < members) {
      Member& member = community.members.emplace_back();
      std::uint8_t is_seed = 0;
      take(bytes, member.node, is_seed, member.score, member.z);
      member.is_seed = is_seed != 0;
    }
  }
  return batch;
}

/// A line of the types' names, and then a byte for each node.
void decode_types(std::string_view bytes, Network& nodes) {
  const std::string_view line = take_bytes(bytes, bytes.find('\n'));
  const std::vector<std::string_view> names = split(line, '\t');
  nodes.type_names.assign(names.begin(), names.end());
  nodes.node_type = std::vector<TypeId>(bytes.begin() + 1, bytes.end());
  if (std::ranges::any_of(nodes.node_type, [&](TypeId type) { return type >= names.size(); }))
    throw InputError("the checkpoint is damaged; delete it");
}

}  // namespace

Checkpoint::Checkpoint(fs::path path, Use use) : path_(std::move(path)), use_(use) {
  const bool writes = use == Use::write;
  const int descriptor =
      ::open(path_.c_str(), O_CLOEXEC | (writes ? O_RDWR | O_CREAT | O_NOFOLLOW : O_RDONLY), 0600);
  if (descriptor >= 0) file_.reset(::fdopen(descriptor, writes ? "r+" : "r"));
  if (!file_) fail();
  // Some cluster file systems have no locks; only a lock that another holds is a refusal.
  if (writes && ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError(fmt::format("{} is in use: that scan is still running", path_.string()));
  size_ = static_cast<long>(fs::file_size(path_));
  std::string heading(kHeading.size(), '\0');
  heading.resize(std::fread(heading.data(), 1, heading.size(), file_.get()));
  if (!kHeading.starts_with(heading.substr(0, kVersionAt)))
    throw InputError(fmt::format("{} is not a checkpoint; move it, or name another output", path_.string()));
  same_layout_ = kHeading.starts_with(heading);
  if (std::string first; same_layout_ && read_record(first)) part_ = parse_part(first);
  if (part_ && part_->second.index - 1 >= part_->second.count)
    throw InputError("the checkpoint is damaged; delete it");
  first_batch_ = read_up_to_;
}

bool Checkpoint::is_one(const fs::path& path) {
  std::string start(kVersionAt, '\0');
  return fs::is_regular_file(path) && std::ifstream(path).read(start.data(), kVersionAt) &&
         kHeading.starts_with(start);
}

std::string Checkpoint::difference(const ScanIdentity& scan, const Shard& shard) const {
  if (!same_layout_) return "the version";
  if (!part_) return "";
  return part_->second == shard ? part_->first.difference(scan) : "the option ‹shard›";
}

void Checkpoint::go_on(const ScanIdentity& scan, const Shard& shard, const Network& network,
                       const LocalModel::Sink& sink) {
  const bool has_names = part_ && !read(sink).node_names.empty();
  cut_at(read_up_to_);
  if (!part_) {
    std::fwrite(kHeading.data(), 1, kHeading.size(), file_.get());
    write_record(part_text(scan, shard));
  }
  if (has_names) return;
  if (network.has_types()) {
    std::string types = fmt::format("{}{}\n", kTypes, fmt::join(network.type_names, "\t"));
    const SharedArray<char> bytes = network.node_type.as<char>();
    write_record(types.append(bytes.data(), bytes.size()));
  }
  write_record(fmt::format("{}{}", kNames, fmt::join(network.node_names, "\n")));
}

void Checkpoint::note_draft(const fs::path& draft) {
  write_record(kDraft + draft.filename().string());
}

void Checkpoint::add(std::span<const Community> batch) {
  std::string bytes(1, kBatch);
  for (const Community& community : batch) {
    put(bytes, std::uint64_t{community.name.size()}, std::uint64_t{community.members.size()}, community.level,
        community.sharpness);
    bytes += community.name;
    for (const Member& member : community.members)
      put(bytes, member.node, member.is_seed, member.score, member.z);
  }
  write_record(bytes);
}

void Checkpoint::remove() {
  ::unlink(path_.c_str());
}

Network Checkpoint::read(const LocalModel::Sink& sink) {
  if (std::fseek(file_.get(), first_batch_, SEEK_SET) != 0) fail();
  Network nodes;
  for (std::string record; read_record(record);) {
    const std::string_view body = std::string_view(record).substr(1);
    if (record[0] == kBatch) sink(decode(body));
    if (record[0] == kNames) {
      const std::vector<std::string_view> lines = split(body, '\n');
      nodes.node_names.assign(lines.begin(), lines.end());
    }
    if (record[0] == kTypes) decode_types(body, nodes);
    const bool names_draft = record[0] == kDraft && body.starts_with(".stratawalk-") && !contains(body, "/");
    if (names_draft && use_ == Use::write) ::unlink((path_.parent_path() / body).c_str());
  }
  if (nodes.has_types() && !nodes.node_names.empty() && nodes.node_type.size() != nodes.node_names.size())
    throw InputError("the checkpoint is damaged; delete it");
  return nodes.node_names.empty() ? Network{} : nodes;
}

bool Checkpoint::read_record(std::string& record) {
  RecordHead head{};
  if (std::fread(&head, sizeof head, 1, file_.get()) != 1) return false;
  if (head.size == 0 || head.size > static_cast<std::uint64_t>(size_ - std::ftell(file_.get()))) return false;
  record.resize(head.size);
  if (std::fread(record.data(), head.size, 1, file_.get()) != 1 || checksum(record) != head.checksum)
    return false;
  read_up_to_ = std::ftell(file_.get());
  return true;
}

void Checkpoint::write_record(std::string_view record) {
  const RecordHead head{record.size(), checksum(record)};
  std::fwrite(&head, sizeof head, 1, file_.get());
  std::fwrite(record.data(), 1, record.size(), file_.get());
  if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0) fail();
}

void Checkpoint::cut_at(long position) {
  if (std::fseek(file_.get(), position, SEEK_SET) != 0 || ::ftruncate(::fileno(file_.get()), position) != 0)
    fail();
}

void Checkpoint::fail() const {
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("cannot {} {}", use_ == Use::write ? "write" : "read", path_.string()));
}

}  // namespace stratawalk
