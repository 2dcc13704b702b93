#include "tests/support/parser_checks.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <stdexcept>

#include "host/multixrank/config.hpp"
#include "host/shards/checkpoint.hpp"
#include "stratawalk/coexpress.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/read.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk::test {
namespace {

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("input", 0)) {
    if (::write(descriptor_, bytes.data(), bytes.size()) < 0) throw std::runtime_error("no memory file");
  }
  ~MemoryFile() { ::close(descriptor_); }
  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

std::vector<std::string_view> connected_names(const Network& network) {
  std::vector<std::string_view> names;
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    if (network.has_edge(node)) names.emplace_back(network.node_names[node]);
  }
  return names;
}

std::vector<std::string_view> target_names(const Network& network) {
  std::vector<std::string_view> names;
  names.reserve(network.arc_target.size());
  for (const NodeId target : network.arc_target) names.emplace_back(network.node_names[target]);
  return names;
}

std::string scratch_path() {
  return std::filesystem::temp_directory_path() / fmt::format("stratawalk-check-{}", getpid());
}

void check_round_trip(const ReadResult& read) {
  const std::string path = scratch_path();
  OutputFile file(path);
  write_edge_list(read, file);
  file.commit();
  const Network back = read_network({path}, {.threads = 1, .lost_names = {{"", LostNames::keep}}}).network;
  std::filesystem::remove(path);
  if (connected_names(back) != connected_names(read.network) || back.state_arcs != read.network.state_arcs ||
      back.state_layer != read.network.state_layer || target_names(back) != target_names(read.network) ||
      back.arc_weight != read.network.arc_weight) {
    throw std::logic_error("convert changed the network");
  }
}

ReadResult read_as(std::string_view parser, const std::string& path) {
  static const std::map<std::string_view, InputFormat> kFormats = {
      {"matrix", InputFormat::matrix}, {"sif", InputFormat::sif},           {"pajek", InputFormat::pajek},
      {"mpx", InputFormat::multinet},  {"mtx", InputFormat::matrix_market}, {"gml", InputFormat::gml},
      {"xml", InputFormat::xml},       {"json", InputFormat::json}};
  ReadOptions options{.threads = 1};
  if (parser == "map") {
    options.maps = {path};
    return read_network({MemoryFile("p q\nq r\nr 9606.ENSP00000000001\n").path()}, options);
  }
  if (kFormats.contains(parser)) options.formats = {{"", kFormats.at(parser)}};  // A table is told by itself.
  if (parser == "filter") {
    options.filters = {{"", {"organism", "9606"}}};
    options.min_weights = {{"", 0.5}};
  }
  return read_network({path}, options);
}

const Network& small_network() {
  static const Network kNetwork = make_network({"p", "q", "r", "1", "a b"}, {{"x", {{0, 1}}, {}}}, 1);
  return kNetwork;
}

bool has_members(const std::vector<NamedSet>& sets) {
  for (const NamedSet& set : sets) {
    if (std::set(set.members.begin(), set.members.end()).size() != set.members.size())
      throw std::logic_error("a set has a member twice");
  }
  return !sets.empty();
}

bool reads_expression(const std::string& path) {
  const ExpressionMatrix matrix = read_expression(path, {.gene_column = "", .threads = 1});
  if (matrix.values.size() != matrix.genes.size() * matrix.samples.size())
    throw std::logic_error("the matrix is not whole");
  return !matrix.values.empty();
}

bool reads_sample_sheet(const std::string& path) {
  const std::vector<std::string> samples = {"a", "b", "c", "d"};
  for (const Covariate& covariate : read_covariates(path, samples)) {
    if (covariate.numbers.size() + covariate.groups.size() != samples.size())
      throw std::logic_error("a covariate lacks a sample");
  }
  return true;
}

// Random bytes fail a record's checksum, so the input is its records, each after a byte with its length.
bool reads_checkpoint(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string heading, bytes;
  std::getline(file, heading);
  bytes = heading + '\n';
  for (char size = 0; file.get(size);) {
    std::string record(static_cast<unsigned char>(size), '\0');
    file.read(record.data(), std::ssize(record));
    const std::uint64_t length = record.size();
    const std::uint64_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(record.data()), length);
    bytes.append(reinterpret_cast<const char*>(&length), sizeof length);
    bytes.append(reinterpret_cast<const char*>(&sum), sizeof sum).append(record);
  }
  const std::string output = scratch_path() + ".gmt";
  const std::string said = write_finished(MemoryFile(bytes).path(), output, nullptr);
  return std::filesystem::remove(output) && !said.empty();
}

const std::map<std::string_view, bool (*)(const std::string&)> kOtherParsers = {
    {"sets", [](const std::string& path) { return has_members(read_sets(path)); }},
    {"seeds", [](const std::string& path) { return has_members(read_seeds(path, small_network())); }},
    {"found",
     [](const std::string& path) {
       kind_of(path);
       return has_members(
           SetReader{}
               .read_compared(path, SetUse::communities, {std::vector<NamedSet>{{"x", {"p", "q"}}}})
               .found);
     }},
    {"config",
     [](const std::string& path) { return !multixrank::read_config(path, {}).multiplexes.empty(); }},
    {"expression", reads_expression},
    {"samples", reads_sample_sheet},
    {"checkpoint", reads_checkpoint}};

}  // namespace

bool check_parser(std::string_view parser, std::string_view bytes) {
  const MemoryFile file(bytes);
  ReadResult read;
  try {
    if (kOtherParsers.contains(parser)) return kOtherParsers.at(parser)(file.path());
    read = read_as(parser, file.path());
  } catch (const InputError&) {
    return false;
  }
  check_round_trip(read);
  return !read.report.summary().empty();
}

}  // namespace stratawalk::test
