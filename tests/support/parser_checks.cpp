#include "tests/support/parser_checks.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <stdexcept>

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

void check_round_trip(const ReadResult& read) {
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("stratawalk-check-{}", getpid());
  OutputFile file(path);
  write_edge_list(read, file);
  file.commit();
  const Network back = read_network({path}, {.threads = 1}).network;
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
      {"xml", InputFormat::xml}};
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

}  // namespace

bool check_parser(std::string_view parser, std::string_view bytes) {
  const MemoryFile file(bytes);
  ReadResult read;
  try {
    if (parser == "sets") return !read_sets(file.path()).empty();
    if (parser == "seeds") {
      static const Network kNetwork = make_network({"p", "q", "r", "1", "a b"}, {{"x", {{0, 1}}, {}}}, 1);
      return !read_seeds(file.path(), kNetwork).empty();
    }
    read = read_as(parser, file.path());
  } catch (const InputError&) {
    return false;
  }
  check_round_trip(read);
  return !read.report.summary().empty();
}

}  // namespace stratawalk::test
