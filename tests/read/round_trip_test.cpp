// Random networks: built against a plain reading of the rules, and written in each format and read back.
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>
#include <map>
#include <numeric>
#include <random>

#include "stratawalk/table.hpp"
#include "tests/read/reading.hpp"
#include "tests/support/parser_checks.hpp"

namespace stratawalk::test {
namespace {

struct Listed {
  std::uint32_t source;
  std::uint32_t target;
  std::uint32_t layer;
  double weight;
};

struct Sample {
  std::vector<std::string> names;
  std::vector<Listed> edges;

  Network network(int threads = 1) const {
    std::vector<LayerEdges> layers;
    for (const Listed& edge : edges) {
      while (layers.size() <= edge.layer) layers.push_back({std::to_string(layers.size() + 1), {}, {}});
      layers[edge.layer].edges.push_back({edge.source, edge.target});
      layers[edge.layer].weights.push_back(edge.weight);
    }
    return make_network(names, std::move(layers), threads);
  }
};

// With repeats, self-loops and a hub. Names are made of `pieces`, or are numbers where there are none.
Sample random_sample(std::mt19937& random, std::uint32_t nodes, std::size_t edges, std::uint32_t layers,
                     bool weighted, const std::vector<std::string>& pieces) {
  Sample sample;
  for (std::uint32_t node = 0; node < nodes; ++node) {
    std::string name;
    for (auto count = random() % 5; !pieces.empty() && count < 5; ++count)
      name += pieces[random() % pieces.size()];
    sample.names.push_back(name + std::to_string(node + 1));
  }
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  for (std::size_t i = 0; i < edges; ++i) {
    sample.edges.push_back({i % 5 == 4 ? 0 : below(nodes), below(nodes), below(layers),
                            weighted ? (1 + below(9999)) / 1000.0 : 1});
  }
  return sample;
}

TEST(MakeNetwork, AgreesWithAPlainReadingAtAnyThreadCountAndOrder) {
  std::mt19937 random(1);
  for (const std::size_t size : {40, 3000, 70'000}) {
    Sample sample =
        random_sample(random, size / 4, size, size == 3000 ? 70 : 2, size != 40, {"ENSG0000", "a", "β"});
    std::map<std::tuple<std::string, std::string, std::string>, double> expected;
    std::map<std::string, double> largest;
    for (const Listed& edge : sample.edges) {
      if (edge.source == edge.target) continue;
      const std::string layer = std::to_string(edge.layer + 1);
      largest[layer] = std::max(largest[layer], edge.weight);
      for (const Edge arc : {Edge{edge.source, edge.target}, Edge{edge.target, edge.source}}) {
        double& weight = expected[{sample.names[arc.source], layer, sample.names[arc.target]}];
        weight = std::max(weight, edge.weight);
      }
    }
    const Network network = sample.network();
    ASSERT_EQ(network.arc_target.size(), expected.size());
    auto wanted = expected.begin();
    for (NodeId node = 0; node < network.node_names.size(); ++node) {
      for (auto state = network.node_states[node]; state < network.node_states[node + 1]; ++state) {
        const std::string& layer = network.layer_names[network.state_layer[state]];
        for (auto arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc, ++wanted) {
          ASSERT_EQ(std::tie(network.node_names[node], layer, network.node_names[network.arc_target[arc]]),
                    wanted->first);
          ASSERT_EQ(network.arc_weight.empty() ? 1 : network.arc_weight[arc],
                    static_cast<float>(wanted->second / largest[layer]));
        }
      }
    }
    std::ranges::shuffle(sample.edges, random);
    for (Listed& edge : sample.edges) edge = {edge.target, edge.source, edge.layer, 2 * edge.weight};
    EXPECT_TRUE(sample.network(5) == network);
  }
}

TEST(MakeNetwork, RefusesWhatIsNoNetwork) {
  EXPECT_THROW(make_network({"a", "a"}, {{"x", {{0, 1}}, {}}}), InputError);
  EXPECT_THROW(make_network({"a", "b\tc"}, {{"x", {{0, 1}}, {}}}), InputError);
  EXPECT_THROW(make_network({"a", "b"}, {{"x", {{0, 2}}, {}}}), InputError);
  EXPECT_THROW(make_network({"a", "b"}, {{"x", {{0, 1}}, {0}}}), InputError);
  EXPECT_THROW(make_network({"a", "b"}, {{"x", {{0, 1}}, {1, 2}}}), InputError);
  EXPECT_THROW(make_network({"a", "b"}, {{"x", {{0, 1}}, {}}, {"x", {{0, 1}}, {}}}), InputError);
}

std::string replaced(std::string_view text, const std::map<char, std::string>& escapes) {
  std::string result;
  for (const char c : text) escapes.contains(c) ? result += escapes.at(c) : result += c;
  return result;
}

// A format as patterns. A node has {0} its name and {1} its number; an edge has {0} and {1} its ends' names,
// {2} and {3} their numbers, {4} its weight and {5} its layer. The top has {0} nodes and {1} edges.
struct Writer {
  const char* file;
  std::string top, node, middle, edge, end;
  std::vector<std::string> pieces;
  std::map<char, std::string> escapes = {};

  std::string text(const Sample& sample) const {
    std::string out = fmt::format(fmt::runtime(top), sample.names.size(), sample.edges.size());
    std::vector<std::string> names;
    for (const std::string& name : sample.names) {
      names.push_back(replaced(name, escapes));
      out += fmt::format(fmt::runtime(node), names.back(), names.size());
    }
    out += middle;
    for (const Listed& e : sample.edges) {
      out += fmt::format(fmt::runtime(edge), names[e.source], names[e.target], e.source + 1, e.target + 1,
                         e.weight, e.layer + 1);
    }
    return out + end;
  }
};

const std::vector<std::string> kPlain = {"TP", "00", "IL-1β", "e", ".", "_", "ENSG000001"};
const std::vector<std::string> kSpaced = {"TP", "00", "IL-1β", "heat shock", "a,b", "x;y"};
const std::vector<std::string> kAwkward = {"TP", "β",   "a b", "\"", ",",  ";", "#",
                                           "%",  "<&>", "'",   "=",  "\\", "]"};

TEST(RoundTrip, EachFormatGivesBackARandomNetwork) {
  const std::map<char, std::string> xml = {{'&', "&amp;"}, {'<', "&lt;"}, {'"', "&quot;"}};
  const std::vector<Writer> writers = {
      {"f.tsv", "", "", "", "{0}\t{1}\n", "", kSpaced},
      {"f.txt", "", "", "", "{0}  {1} {4:e}\r", "", kPlain},
      {"f.csv",
       "Layer,Weight,Source,Target\r\n",
       "",
       "",
       "{5},{4},\"{0}\",\"{1}\"\r\n",
       "",
       kAwkward,
       {{'"', "\"\""}}},
      {"f.links", "protein1 protein2 fusion combined_score\n", "", "", "{0} {1} 0 {4}\n{1} {0} 0 {4}\n", "",
       kPlain},
      {"f.tab3",
       "#ID\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System Type\n", "", "",
       "7\t{0}\t{1}\t{5}\n", "", kSpaced},
      {"f.mitab",
       "",
       "",
       "",
       "uniprotkb:{0}\tentrez gene/locuslink:{1}|x:y\t-\t-\t-\t-\t-\t-\t-\t-\t-\t-\t-\t-\t-\n",
       "",
       {"P", "Q-"}},
      {"f.sif", "", "", "", "{0}\t{5}\t{1}\n", "", kSpaced},
      {"f.edges", "", "", "", "{5} {2} {3} {4}\n", "", {}},
      {"f.mtx",
       "%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n",
       "",
       "",
       "{2} {3} {4}\n",
       "",
       {}},
      {"f.net", "*Vertices {0}\n", "{1} \"{0}\"\n", "*Edges\n", "{2} {3} {4}\n", "", kSpaced},
      {"f.net", "*Vertices {0}\n", "{1} \"{0}\"\n", "*Multilayer\n", "{5} {2} {5} {3} {4}\n", "", kSpaced},
      {"f.mpx", "#EDGE ATTRIBUTES\nweight,NUMERIC\n#ACTORS\n", "{0}\n", "#EDGES\n", "{0},{1},{5},{4}\n", "",
       kPlain},
      {"f.gml", "graph [\n", "node [ id {1} label \"{0}\" ]\n", "",
       "edge [ source {2} target {3} weight {4} layer {5} ]\n", "]", kAwkward, xml},
      {"f.graphml", "<graphml><key id='w' attr.name='weight'/><graph>", "<node id=\"{0}\"/>", "",
       "<edge source=\"{0}\" target=\"{1}\"><data key='w'>{4}</data><data key='layer'>{5}</data></edge>",
       "</graph></graphml>", kAwkward, xml}};
  std::mt19937 random(2);
  const Workspace workspace;
  ReadOptions options;
  options.threads = 3;
  for (const Writer& writer : writers) {
    for (const std::size_t size : {100, 300, 12'000}) {
      const bool layered = writer.edge.find("{5}") != std::string::npos;
      Sample sample = random_sample(random, size / 3, size, layered ? 3 : 1,
                                    writer.edge.find("{4") != std::string::npos, writer.pieces);
      for (std::string& name : sample.names) name.insert(0, name.starts_with('\'') ? "x" : "");
      const std::string path = workspace.write(writer.file, writer.text(sample));
      EXPECT_TRUE(edges_of(read_network({path}, options).network) == edges_of(sample.network()))
          << writer.file << size;
    }
  }
}

TEST(RoundTrip, AMatrixGivesBackARandomNetwork) {
  std::mt19937 random(3);
  for (const std::uint32_t nodes : {5, 40, 300}) {
    const Sample sample = random_sample(random, nodes, 4 * nodes, 1, true, kPlain);
    std::vector<std::vector<double>> cells(nodes, std::vector<double>(nodes));
    for (const Listed& e : sample.edges)
      cells[e.source][e.target] = std::max(cells[e.source][e.target], e.weight);
    std::string text = fmt::format("\t{}\n", fmt::join(sample.names, "\t"));
    for (std::uint32_t row = 0; row < nodes; ++row)
      text += fmt::format("{}\t{}\n", sample.names[row], fmt::join(cells[row], "\t"));
    EXPECT_EQ(read_text(text), edges_of(sample.network()));
  }
}

TEST(RoundTrip, ConvertAndGraphmlKeepAnyName) {
  std::mt19937 random(4);
  const Workspace workspace;
  for (int round = 0; round < 30; ++round) {
    ReadResult original{random_sample(random, 30, 200, 1 + round % 3, round % 2 == 0, kAwkward).network(),
                        {}};
    original.report.layers.resize(3, {.name = "", .largest_weight = 999});
    for (const char separator : {'\t', ','}) {
      OutputFile file(workspace.path("out.gz"));
      write_edge_list(original, file, separator);
      file.commit();
      const Network back = read_network({workspace.path("out.gz")}).network;
      ASSERT_EQ(edges_of(back), edges_of(original.network));
      ASSERT_EQ(back.arc_weight, original.network.arc_weight);
    }

    // Two communities that both hold every node.
    std::vector<NodeId> members(30);
    std::iota(members.rbegin(), members.rend(), 0);
    OutputFile file(workspace.path("out.graphml"));
    ResultTable table{"sets"};
    table.add_members(original.network, std::vector{members, members}, std::identity());
    table.rows.add("name", Words{"<one>", "two"}, std::identity());
    write_table(file, Format::graphml, table);
    file.commit();
    const ReadResult back = read_network({workspace.path("out.graphml")});
    ASSERT_EQ(edges_of(back.network), edges_of(original.network));
    ASSERT_EQ(back.report.dropped.repeats, original.network.edge_count());
  }
}

// Those named `found-` once broke a parser; the others are the fuzzers' valid starting points.
TEST(RoundTrip, TheFuzzersSamplesPass) {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/fuzz/samples")) {
    if (!entry.is_regular_file()) continue;
    SCOPED_TRACE(entry.path());
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    EXPECT_TRUE(check_parser(entry.path().parent_path().filename().string(), bytes) ||
                entry.path().filename().string().starts_with("found-"));
    ++count;
  }
  EXPECT_GT(count, 20);
}

TEST(GraphmlWriter, WritesMembersTheirValuesAndOnlyTheirEdges) {
  const Workspace workspace;
  const Network network = read_network({workspace.write("f", "p q x\nq r x\nq r y\nr s y\n")}).network;
  OutputFile file(workspace.path("out"));
  ResultTable table{"sets"};
  table.add_members(network, std::vector<std::vector<NodeId>>{{2, 1}}, std::identity());
  table.rows.add_one("name", std::string("c"));
  table.members.add("score", Column::Doubles{0.25, NAN});
  table.members.add("rank", Column::Integers{1, 2});
  table.members.add("is_seed", Column::Flags{1, 0});
  write_table(file, Format::graphml, table);
  file.commit();
  const std::string text = workspace.read("out");
  EXPECT_EQ(read_text(text), "q-r@x q-r@y");
  EXPECT_THAT(
      text,
      testing::HasSubstr(
          R"(>c</data><data key="score">0.25</data><data key="rank">1</data><data key="is_seed">true<)"));
  EXPECT_THAT(text, testing::HasSubstr(R"(>c</data><data key="rank">2</data><data key="is_seed">false<)"));
}

}  // namespace
}  // namespace stratawalk::test
