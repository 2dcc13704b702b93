#include <array>
#include <charconv>

#include "stratawalk/read.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {
namespace {

constexpr std::size_t kEdgesInBatch = 1 << 16;

// The network holds a weight as a float over the layer's largest. Six digits usually give back both that
// float and the number as it was written; nine always give the float.
void append_weight(std::string& text, float share, double largest) {
  std::array<char, 32> digits;
  char* end = digits.data();
  if (share == 1) end = std::to_chars(digits.begin(), digits.end(), largest).ptr;
  for (int precision = 6; share != 1 && precision <= 9; ++precision) {
    end = std::to_chars(digits.begin(), digits.end(), share * largest, std::chars_format::general, precision)
              .ptr;
    double back = 0;
    std::from_chars(digits.data(), end, back);
    if (static_cast<float>(back / largest) == share) break;
  }
  text.append(digits.data(), end);
}

/// Gathers a network's edges a batch at a time.
class EdgeBatches {
 public:
  EdgeBatches(const Network& network, std::span<const double> largest_weights)
      : network_(network),
        largest_weights_(largest_weights),
        is_weighted_(!network.arc_weight.empty() ||
                     std::ranges::any_of(network.arc_flow, [](float flow) { return flow > 0 && flow < 1; })) {
  }

  bool has_more() const { return node_ < network_.node_names.size(); }

  /// The table lasts until the next call.
  ResultTable next() {
    Texts sources = Texts::among(network_.node_names), targets = sources;
    layers_ = Texts::among(network_.layer_names);
    shares_.clear();
    for (; has_more() && sources.size() < kEdgesInBatch; ++node_) {
      for (auto state = network_.node_states[node_]; state < network_.node_states[node_ + 1]; ++state) {
        for (auto arc = network_.state_arcs[state]; arc < network_.state_arcs[state + 1]; ++arc) {
          if (!network_.is_listed(node_, network_.state_layer[state], arc)) continue;
          sources.positions.push_back(node_);
          targets.positions.push_back(network_.arc_target[arc]);
          layers_.positions.push_back(network_.state_layer[state]);
          shares_.push_back(network_.flow(arc));
        }
      }
    }
    ResultTable table{"edges"};
    table.rows.add("source", std::move(sources));
    table.rows.add("target", std::move(targets));
    // Where a node is named as a column is, only a third heading keeps the header from being an edge.
    if (is_weighted_ || network_.find_node("source") || network_.find_node("target")) {
      table.rows.add("weight", shares_).print = [this](std::string& text, std::size_t row, Format) {
        append_weight(text, shares_[row],
                      largest_weights_.empty() ? 1 : largest_weights_[layers_.positions[row]]);
      };
    }
    if (network_.layer_names.size() > 1) table.rows.add("layer", layers_);
    return table;
  }

 private:
  const Network& network_;
  std::span<const double> largest_weights_;
  bool is_weighted_;
  NodeId node_ = 0;
  Texts layers_;
  Column::Floats shares_;
};

}  // namespace

void write_edge_list(OutputFile& file, Format format, const Network& network,
                     std::span<const double> largest_weights, int threads) {
  EdgeBatches batches(network, largest_weights);
  TableWriter writer(file, format, batches.next(), {}, threads);
  while (batches.has_more()) writer.add(batches.next());
  writer.finish();
}

void write_edge_list(const ReadResult& read, OutputFile& file, char separator) {
  write_edge_list(file, separator == ',' ? Format::csv : Format::tsv, read.network,
                  read.report.largest_weights());
}

}  // namespace stratawalk
