#include "host/multixrank/config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <numeric>
#include <set>

#include "host/core/words.hpp"
#include "host/io/text/text_input.hpp"

namespace stratawalk::multixrank {
namespace {

namespace fs = std::filesystem;
using Node = YAML::Node;

constexpr double kUsualRestart = 0.7, kUsualDelta = 0.5;
/// Below this, the series needs tens of thousands of passes.
constexpr double kLeastRestart = 0.001;
/// People write a third as 0.33.
constexpr double kRoundingOfShare = 0.005;

class ConfigReader {
 public:
  ConfigReader(const fs::path& path, fs::path wdir) : input_(path), wdir_(std::move(wdir)) {
    config_.path = path;
  }

  Config read() {
    const Node top = load();
    check_keys(top, "the configuration",
               {"seed", "r", "self_loops", "eta", "lamb", "delta", "multiplex", "bipartite"});
    if (!top["multiplex"] || top["multiplex"].size() == 0)
      input_.fail("there is no `multiplex`; list each one's files under `multiplex: NAME: layers:`");
    require_map(top["multiplex"], "`multiplex`");
    for (const auto& entry : top["multiplex"])
      add_multiplex(entry.first, entry.second, top["delta"], top["multiplex"].size());
    if (top["bipartite"] && !top["bipartite"].IsNull()) {
      require_map(top["bipartite"], "`bipartite`");
      for (const auto& entry : top["bipartite"]) add_bipartite(entry.first, entry.second);
    }
    if (top["seed"]) config_.seeds = find_file(top["seed"]);
    config_.restart = top["r"] ? number(top["r"], "r", kLeastRestart) : kUsualRestart;
    config_.keeps_loops = !top["self_loops"] || is_on(top["self_loops"]);
    if (top["eta"]) config_.eta = shares(top["eta"], "eta", config_.multiplexes.size(), "multiplex");
    read_jumps(top["lamb"]);
    return std::move(config_);
  }

 private:
  Node load() {
    constexpr std::size_t kMostBytes = 1 << 22;
    std::string text;
    for (std::string more; !(more = input_.next_bytes()).empty();) {
      if ((text += more).size() > kMostBytes)
        input_.fail("this is too long for a configuration; give the .yml file");
    }
    try {
      return YAML::Load(text);
    } catch (const YAML::Exception& error) {
      input_.fail(error.mark.line + 1,
                  fmt::format("this is not valid YAML ({}); indent with spaces, not tabs", error.msg));
    }
  }

  [[noreturn]] void fail(const Node& at, std::string_view message) const {
    input_.fail(std::max(at.Mark().line, 0) + 1, message);
  }

  void require_map(const Node& node, std::string_view what) const {
    if (!node.IsMap()) fail(node, fmt::format("{} must be lines of `key: value`", what));
  }

  const std::string& text(const Node& node, std::string_view what) const {
    if (!node.IsScalar()) fail(node, fmt::format("{} needs one value", what));
    return node.Scalar();
  }

  // MultiXrank passes over a misspelt key, and so runs with a default that was not meant.
  void check_keys(const Node& node, std::string_view what, std::initializer_list<std::string_view> known) {
    require_map(node, what);
    std::set<std::string> seen;
    for (const auto& entry : node) {
      const std::string& key = text(entry.first, "a key");
      if (!seen.insert(key).second)
        fail(entry.first, fmt::format("{} is given twice; remove one", shown(key)));
      if (is_one_of(key, known)) continue;
      warn(entry.first,
           fmt::format("{} is not used; the keys here are {}", shown(key), fmt::join(known, ", ")));
    }
  }

  void warn(const Node& at, std::string_view message) {
    config_.warnings.push_back(fmt::format("{}:{}: {}", input_.path(), at.Mark().line + 1, message));
  }

  bool is_on(const Node& node) const {
    const std::string word = lowered(text(node, "`self_loops`"));
    if (!is_one_of(word, {"0", "1", "true", "false"})) fail(node, "`self_loops` must be 0 or 1");
    return word == "1" || word == "true";
  }

  /// A decimal or a fraction, up to 1.
  double number(const Node& node, std::string_view key, double least = 0) const {
    const std::vector<std::string_view> parts = split(text(node, key), '/');
    const double value = parse_number(trimmed(parts[0])).value_or(NAN) /
                         (parts.size() == 1 ? 1 : parse_number(trimmed(parts[1])).value_or(NAN));
    if (parts.size() > 2 || !(value >= least && value <= 1))
      fail(node, fmt::format("`{}` has {}; give a number from {} to 1, such as 0.5 or 1/3", key,
                             shown(node.Scalar()), least));
    return value;
  }

  void require_list(const Node& node, std::string_view key, std::size_t count, std::string_view each) const {
    if (!node.IsSequence() || node.size() != count)
      fail(node, fmt::format("`{}` must be a list of {}, one for each {}", key, count, each));
  }

  std::vector<double> numbers(const Node& node, std::string_view key, std::size_t count,
                              std::string_view each) const {
    require_list(node, key, count, each);
    std::vector<double> values;
    for (const Node& one : node) values.push_back(number(one, key));
    return values;
  }

  void require_whole(const Node& at, std::string_view what, const std::vector<double>& parts) const {
    const double sum = std::accumulate(parts.begin(), parts.end(), 0.0);
    if (std::abs(sum - 1) > kRoundingOfShare * static_cast<double>(parts.size()))
      fail(at, fmt::format("{} sums to {:g}; make that 1", what, sum));
  }

  std::vector<double> shares(const Node& node, std::string_view key, std::size_t count,
                             std::string_view each) const {
    std::vector<double> values = numbers(node, key, count, each);
    require_whole(node, fmt::format("`{}`", key), values);
    return values;
  }

  /// MultiXrank's own examples have paths that start above their folder, such as `data_example/airport/...`.
  fs::path find_file(const Node& node) const {
    const fs::path given = text(node, "a path"), home = config_.path.parent_path();
    std::vector<fs::path> places{wdir_ / given};
    if (wdir_.empty()) {
      places.insert(places.begin(), home / given);
      const fs::path home_name = fs::absolute(config_.path).lexically_normal().parent_path().filename();
      auto part = std::find(given.begin(), given.end(), home_name);
      if (part != given.end()) places.push_back(std::accumulate(++part, given.end(), home, std::divides<>()));
    }
    std::error_code ignored;
    for (const fs::path& place : places) {
      if (fs::exists(place, ignored)) return place;
    }
    fail(node, fmt::format("there is no file {}; correct the path, or say where paths start with ‹wdir›",
                           places[0].string()));
  }

  EdgeFile edge_file(const Node& path, const std::optional<Node>& graph_type) const {
    const std::string kind = graph_type ? text(*graph_type, "`graph_type`") : "00";
    if (!is_one_of(kind, {"00", "01", "10", "11"}))
      fail(*graph_type, "a `graph_type` is two digits, for directed and for weighted: 00, 01, 10 or 11");
    if (const char* problem = name_problem(text(path, "a path")))
      fail(path, fmt::format("this path {}", problem));
    return {path.Scalar(), find_file(path), kind[0] == '1', kind[1] == '1'};
  }

  double delta_of(const Node& multiplex, const Node& for_all, std::size_t count) {
    if (multiplex["delta"]) return number(multiplex["delta"], "delta");
    if (!for_all) return kUsualDelta;
    if (!std::exchange(has_used_top_delta_, true))
      warn(for_all, "this `delta` is used for each multiplex without its own, where MultiXrank ignores it");
    return for_all.IsSequence() ? numbers(for_all, "delta", count, "multiplex")[config_.multiplexes.size()]
                                : number(for_all, "delta");
  }

  void add_multiplex(const Node& key, const Node& node, const Node& top_delta, std::size_t count) {
    const std::string& name = text(key, "a multiplex's name");
    if (name_problem(name) != nullptr || contains(name, "/") || find_multiplex(name))
      fail(key, fmt::format("{} cannot be part of a file's name, or is given twice; rename this multiplex",
                            shown(name)));
    check_keys(node, "a multiplex", {"layers", "graph_type", "delta", "tau"});
    const Node layers = node["layers"], kinds = node["graph_type"];
    if (!layers || !layers.IsSequence() || layers.size() == 0)
      fail(key, "this multiplex needs `layers`, with a line `- PATH` for each");
    if (kinds) require_list(kinds, "graph_type", layers.size(), "layer");
    MultiplexConfig multiplex{name,
                              {},
                              delta_of(node, top_delta, count),
                              std::vector(layers.size(), 1 / static_cast<double>(layers.size()))};
    if (node["tau"]) multiplex.tau = shares(node["tau"], "tau", layers.size(), "layer");
    for (std::size_t at = 0; at < layers.size(); ++at) {
      multiplex.layers.push_back(
          edge_file(layers[at], kinds ? std::optional<Node>(kinds[at]) : std::nullopt));
      if (!multiplex.layers.back().directed) continue;
      warn(layers[at],
           "this directed layer is walked forwards, from its first column to its second; MultiXrank 0.3 "
           "walks it backwards, so swap the columns to get that tool's scores");
    }
    config_.multiplexes.push_back(std::move(multiplex));
  }

  std::optional<std::size_t> find_multiplex(const std::string& name) const {
    const auto found = std::ranges::find(config_.multiplexes, name, &MultiplexConfig::name);
    return found == config_.multiplexes.end()
               ? std::nullopt
               : std::optional<std::size_t>(found - config_.multiplexes.begin());
  }

  void add_bipartite(const Node& path, const Node& node) {
    check_keys(node, "a bipartite network", {"source", "target", "graph_type"});
    const auto end = [&](const char* key) {
      if (!node[key])
        fail(path, fmt::format("this bipartite network needs a `{}`, which names a multiplex", key));
      const std::optional<std::size_t> found = find_multiplex(text(node[key], key));
      if (!found)
        fail(node[key], fmt::format("there is no multiplex {}; correct its name", shown(node[key].Scalar())));
      return *found;
    };
    const BipartiteConfig added{
        edge_file(path, node["graph_type"] ? std::optional(node["graph_type"]) : std::nullopt), end("source"),
        end("target")};
    if (added.source == added.target)
      return warn(path, "this joins a multiplex to itself, and is not used; list it among that one's layers");
    const auto is_alike = [&](const BipartiteConfig& other) {
      return other.source == added.source && other.target == added.target;
    };
    if (std::ranges::any_of(config_.bipartites, is_alike))
      warn(path,
           "this is added to the earlier network between the same multiplexes, which MultiXrank would drop");
    config_.bipartites.push_back(added);
  }

  void read_jumps(const Node& node) {
    const std::size_t count = config_.multiplexes.size();
    if (!node) {
      double layers = 0;
      for (const MultiplexConfig& one : config_.multiplexes) layers += static_cast<double>(one.layers.size());
      for (const MultiplexConfig& one : config_.multiplexes)
        config_.lamb.emplace_back(count, static_cast<double>(one.layers.size()) / layers);
      return;
    }
    require_list(node, "lamb", count, "multiplex");
    for (const Node& row : node) config_.lamb.push_back(numbers(row, "lamb", count, "multiplex"));
    for (std::size_t from = 0; from < count; ++from) {
      std::vector<double> column;
      for (const std::vector<double>& row : config_.lamb) column.push_back(row[from]);
      require_whole(
          node,
          fmt::format("column {} of `lamb`, the jumps from {},", from + 1, config_.multiplexes[from].name),
          column);
    }
  }

  reading::TextInput input_;
  fs::path wdir_;
  Config config_{};
  bool has_used_top_delta_ = false;
};

}  // namespace

std::vector<std::string> Config::inputs() const {
  std::vector<std::string> files{path};
  if (seeds) files.push_back(*seeds);
  for (const MultiplexConfig& multiplex : multiplexes) {
    for (const EdgeFile& layer : multiplex.layers) files.push_back(layer.path);
  }
  for (const BipartiteConfig& bipartite : bipartites) files.push_back(bipartite.file.path);
  return files;
}

Config read_config(const fs::path& path, const fs::path& wdir) {
  return ConfigReader(path, wdir).read();
}

}  // namespace stratawalk::multixrank
