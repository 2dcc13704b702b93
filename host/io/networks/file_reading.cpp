#include "host/io/networks/file_reading.hpp"

#include <fmt/format.h>

#include <utility>

#include "host/core/words.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk::reading {
namespace {

[[noreturn]] void refuse_name(const TextInput& input, std::uint64_t line, std::string_view what,
                              std::string_view name) {
  input.fail(line, fmt::format("the {} name {} {}", what, shown(name), name_problem(name)));
}

// Capacity that is never written costs no memory, so growing fourfold only saves copies.
template <class T>
void make_room(std::vector<T>& values, std::size_t size) {
  if (size <= values.capacity()) return;
  std::vector<T> larger;
  reserve_on_huge_pages(larger, std::max(size, values.size() * (size < (1 << 24) ? 4 : 2)));
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

}  // namespace

void FileEdges::prune_names() {
  std::vector<NodeId> number(names.size());
  for (const LayerEdges& layer : layers) {
    for (const Edge edge : layer.edges) number[edge.source] = number[edge.target] = 1;
  }
  NodeId kept = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::exchange(number[i], kept) == 1) names[kept++].swap(names[i]);
  }
  names.resize(kept);
  for (LayerEdges& layer : layers) {
    for (Edge& edge : layer.edges) edge = {number[edge.source], number[edge.target]};
  }
}

FileReading::FileReading(const Input& from, const FileSettings& user_settings)
    : input(from), settings(user_settings) {
  result.report.path = from.path;
}

void FileReading::warn(std::string_view text) {
  result.warnings.push_back(fmt::format("{}: {}", display_name(input.path()), text));
}

NodeId FileReading::add_node(std::string_view name, std::uint64_t line) {
  const NodeId node = nodes->add(name);
  if (node == NameTable::kRefused) refuse_name(input, line, "node", name);
  return node;
}

void FileReading::add_numbered_nodes(std::uint64_t count) {
  constexpr std::uint64_t kMostUnlisted = 100'000;
  if (count > nodes->size() + kMostUnlisted) return;
  for (std::uint64_t number = 1; nodes->size() < count; ++number) nodes->add(std::to_string(number));
}

std::uint64_t FileReading::declared_count(std::string_view text, std::uint64_t most, std::string_view what,
                                          std::uint64_t line) const {
  const std::optional<std::uint64_t> count = parse_count(text);
  if (!count) input.fail(line, fmt::format("{} is not a number of {}; correct it", shown(text), what));
  if (*count > most) {
    input.fail(line, fmt::format("the file declares {} {}, more than the limit of {}; check this line",
                                 text.substr(0, 30), what, most));
  }
  return *count;
}

std::string_view FileReading::numbered_node(std::string_view text, std::uint64_t least, std::uint64_t most,
                                            std::uint64_t line) const {
  const std::optional<std::uint64_t> number = parse_count(text);
  if (!number || *number < least || *number > most) {
    input.fail(line,
               fmt::format("{} is not a node's number, from {} to {}; correct the line or the count of nodes",
                           shown(text), least, most));
  }
  while (text.size() > 1 && text[0] == '0') text.remove_prefix(1);
  return text;
}

void FileReading::close() {
  if (weight_marks.check_marks(decimal_commas_expected)) note("decimal commas");
  result.names = nodes->names(settings.threads);
  nodes.reset();
  result.layers.resize(layers.size());
  for (std::uint32_t layer = 0; layer < layers.size(); ++layer) result.layers[layer].name = layers[layer];
  if (own_layer) result.layers.push_back(std::move(*own_layer));
}

std::uint32_t EdgeSink::layer_number(std::string_view name, std::uint64_t line) {
  if (name == last_layer_name_ && !name.empty()) return last_layer_;
  last_layer_name_.assign(name).append(kPadding, '\0');
  const std::string_view padded(last_layer_name_.data(), name.size());
  file_.layers.add({&padded, 1}, &last_layer_);
  last_layer_name_.resize(name.size());
  if (last_layer_ == NameTable::kRefused) refuse_name(file_.input, line, "layer", name);
  if (last_layer_ >= kMostLayers) {
    file_.input.fail(line, fmt::format("more layers than the limit of {}; if this column does not name "
                                       "layers, say what the columns are with ‹columns›",
                                       kMostLayers));
  }
  return last_layer_;
}

void EdgeSink::add_copy(EdgeText edge, std::uint64_t line) {
  copies_.resize(rest_.size());
  std::string& copy = copies_[waiting_];
  copy.assign(edge.source).append(edge.target).append(kPadding, '\0');
  edge.target = {copy.data() + edge.source.size(), edge.target.size()};
  edge.source = {copy.data(), edge.source.size()};
  add(edge, line);
  if (edges_.size() >= (1 << 14)) flush();
}

void EdgeSink::number_names() {
  const std::size_t count = std::exchange(waiting_, 0);
  std::array<NodeId, NameTable::kBatch> numbers;
  file_.nodes->add({names_.data(), 2 * count}, numbers.data());
  const std::size_t first = edges_.size();
  edges_.resize(first + count);
  weights_.resize(first + count);
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::size_t end : {2 * i, 2 * i + 1}) {
      if (numbers[end] == NameTable::kRefused) refuse_name(file_.input, rest_[i].line, "node", names_[end]);
    }
    edges_[first + i] = {numbers[2 * i], numbers[2 * i + 1]};
    weights_[first + i] = rest_[i].weight;
    if (runs_.empty() || runs_.back().layer != rest_[i].layer) runs_.push_back({rest_[i].layer, 0});
    runs_.back().end = first + i + 1;
  }
}

// A layer has no list of weights until one differs from 1.
void EdgeSink::append(LayerEdges& layer, std::size_t begin, std::size_t end) const {
  const std::size_t size = layer.edges.size() + end - begin;
  const std::span<const double> weights(&weights_[begin], end - begin);
  if (!layer.weights.empty() ||
      (has_weights_ && std::ranges::any_of(weights, [](double w) { return w != 1; }))) {
    make_room(layer.weights, size);
    layer.weights.resize(layer.edges.size(), 1);
    layer.weights.insert(layer.weights.end(), weights.begin(), weights.end());
  }
  make_room(layer.edges, size);
  layer.edges.insert(layer.edges.end(), edges_.begin() + begin, edges_.begin() + end);
}

void EdgeSink::flush() {
  number_names();
  const std::lock_guard lock(file_.mutex);
  FileEdges& result = file_.result;
  file_.listed_edges += edges_.size();
  if (file_.listed_edges > kMostEdges) {
    file_.input.fail(
        fmt::format("more edges than the limit of {}; keep fewer with ‹min_weight›", kMostEdges));
  }
  std::size_t begin = 0;
  for (const Run& run : runs_) {
    const bool own = run.layer == kOwnLayer;
    if (own && !file_.own_layer) file_.own_layer.emplace();
    if (!own && result.layers.size() <= run.layer) result.layers.resize(run.layer + 1);
    append(own ? *file_.own_layer : result.layers[run.layer], std::exchange(begin, run.end), run.end);
  }
  edges_.clear();
  weights_.clear();
  runs_.clear();
  result.report.dropped += std::exchange(dropped, {});
  result.has_weights |= has_weights_;
  result.largest_weight = std::max(result.largest_weight, largest_);
  file_.first_negative_line = std::min(file_.first_negative_line, first_negative_);
  file_.weight_marks.merge(parser_);
}

void parse_in_parallel(FileReading& file, const std::function<void(const Chunk&, EdgeSink&)>& parse) {
  std::mutex input_mutex;
  std::optional<LineError> first_error;
  bool stopped = false;
  const auto take = [&](Chunk& chunk) {
    const std::lock_guard lock(input_mutex);
    if (std::exchange(stopped, true)) return false;
    stopped = !file.input.next(chunk);  // Stays set where reading throws.
    return !stopped;
  };
  // Reading is serial, and keeps no more threads than this busy.
  constexpr int kMostWorkers = 12;
  const int workers = file.input.head_is_all() ? 1 : std::min(file.settings.threads, kMostWorkers);
  parallel_for(workers, workers, 1, [&](std::size_t, int) {
    try {
      EdgeSink sink(file);
      for (Chunk chunk; take(chunk);) parse(chunk, sink);
    } catch (const LineError& error) {
      const std::lock_guard lock(input_mutex);
      stopped = true;
      if (!first_error || error.line < first_error->line) first_error = error;
    }
  });
  if (first_error) throw LineError(*first_error);
}

}  // namespace stratawalk::reading
