#include <cmath>

#include "stratawalk/coexpress.hpp"

namespace stratawalk {

Network coexpression_network(const CoexpressResult& result, std::string layer, int threads) {
  std::vector<LayerEdges> layers{{std::move(layer), {}, {}}};
  for (const CoexpressedPair& edge : result.edges) {
    layers[0].edges.push_back({edge.source, edge.target});
    layers[0].weights.push_back(std::abs(edge.correlation));
  }
  return make_network(result.genes, std::move(layers), threads);
}

static ResultTable coexpression_table(const CoexpressResult& result, std::span<const CoexpressedPair> edges) {
  Texts sources = Texts::among(result.genes), targets = sources;
  for (const CoexpressedPair& edge : edges) {
    sources.positions.push_back(edge.source);
    targets.positions.push_back(edge.target);
  }
  ResultTable table{"edges"};
  table.rows.add("source", std::move(sources));
  table.rows.add("target", std::move(targets));
  // A float is what a network holds, and its fewest digits are far quicker to find than a fixed precision.
  table.rows.add("weight", edges,
                 [](const CoexpressedPair& edge) { return static_cast<float>(std::abs(edge.correlation)); });
  table.rows.add("sign", edges, [](const CoexpressedPair& edge) { return edge.correlation < 0 ? -1 : 1; });
  return table;
}

void write_coexpression(OutputFile& file, Format format, const CoexpressResult& result, int threads) {
  constexpr std::size_t kEdgesInBatch = 1 << 16;
  TableWriter writer(file, format, coexpression_table(result, {}), {}, threads);
  for (std::size_t first = 0; first < result.edges.size(); first += kEdgesInBatch) {
    const auto rest = std::span(result.edges).subspan(first);
    writer.add(coexpression_table(result, rest.first(std::min(kEdgesInBatch, rest.size()))));
  }
  writer.finish();
}

}  // namespace stratawalk
