#include <fmt/format.h>

#include <array>

#include "host/core/require.hpp"
#include "host/core/words.hpp"
#include "stratawalk/local.hpp"

namespace stratawalk {
namespace {

constexpr std::array<std::string_view, 4> kCutNames{"refined", "zscore", "top:", "none"};

}  // namespace

Options describe(ModelOptions& options) {
  Options all;
  all.group("Walk");
  all.add("model", options.model,
          "refined weighs a node's layers by its support in each; plcdm is the paper's; rwr is the classic "
          "walk with restart");
  all.add("layer_change", options.layer_change, "Chance of drawing the layer anew after a move").within(0, 1);
  all.add("layer_weight", options.layer_weights, "Weighs a layer against the others' 1; 0 leaves it out")
      .within(0, 1e9)
      .typed_as("NAME=W");
  all.add("edge_weighting", options.edge_weighting, "How an edge gains from being in several layers");
  all.group("Direction and types");
  all.add("type_jump", options.type_jump, "Chance that a move goes to another type, where it can")
      .within(0, 1);
  all.add("type_restart", options.type_restart,
          "The share of restarts at this type's seeds; by default types share equally")
      .within(0, 1)
      .typed_as("TYPE=SHARE");
  return all;
}

Options describe_walk(LocalOptions& options) {
  Options all;
  all.group("Walk");
  all.add("restart", options.restart, "Chance of returning to the seed after a move, 0.01 to 1")
      .within(0.01, 1);
  all.add("method", options.method, "Sample the scores, or sum them; by default only a scan samples");
  all.add("walkers", options.walkers, "Walkers for each seed").within(1, 1e9);
  all.add("cascades", options.cascades, "Walks from the seed that each walker makes").within(1, 1e9);
  all.add("tolerance", options.tolerance, "Error of exact scores, in total variation").within(1e-9, 0.1);
  return all;
}

Options describe(LocalOptions& options) {
  const Access<Option::Word> cut{
      [&options] { return options.cut.name(); },
      [&options](const Option::Word& text) { options.cut = text ? Cut::parse(*text) : Cut{}; }};
  Options all = describe_walk(options);
  all.group("Cut");
  all.add("cut", cut, "refined|zscore|top:N|none", "Which nodes are members");
  all.add("scale", options.scale,
          "Tight cores, such as complexes, or the broader modules around them; auto suits the network");
  all.add("nested", options.nested, "Give every level of the refined cut, with its sharpness");
  all.add("resolution", options.resolution,
          "Gives modules, with this penalty on size, 0 to 2; higher gives smaller ones")
      .within(0, 2);
  return all;
}

void ModelOptions::check() const {
  described(*this).check();
}

void LocalOptions::check() const {
  described(*this).check();
  if (nested && cut.kind != Cut::Kind::refined)
    throw InputError("‹nested› needs ‹cut› refined; leave out one of them");
  if (scale != Scale::automatic && cut.kind != Cut::Kind::refined)
    throw InputError("‹scale› needs ‹cut› refined; leave out one of them");
  if (scale == Scale::core && resolution)
    throw InputError("‹resolution› is for modules, and not ‹scale› core; leave out one of them");
  if (cut.kind == Cut::Kind::top) require_within("N of ‹cut› top:N", cut.count, 1, ~0U);
}

void record_walk(const ModelOptions& model, LocalOptions options, RunRecord& record) {
  if (options.method == Method::automatic) options.method = Method::walk;
  described(model).record(record);
  describe_walk(options).record(record);
}

void record_search(const ModelOptions& model, LocalOptions options, RunRecord& record) {
  if (options.method == Method::automatic) options.method = Method::walk;
  described(model).record(record);
  describe(options).record(record);
}

Cut Cut::parse(std::string_view text) {
  const std::string lower = lowered(text);
  for (const Kind kind : {Kind::refined, Kind::zscore, Kind::none}) {
    if (lower == Cut{kind}.name()) return {kind};
  }
  const std::string_view prefix = kCutNames[static_cast<int>(Kind::top)];
  if (lower.starts_with(prefix)) {
    if (const auto count = parse_decimal<std::uint32_t>(text.substr(prefix.size())))
      return {Kind::top, *count};
  }
  throw InputError(
      fmt::format("‹cut› {} is unknown; use refined, zscore, top:N (as in top:50) or none", text));
}

std::string Cut::name() const {
  const std::string word(kCutNames[static_cast<int>(kind)]);
  return kind == Kind::top ? word + std::to_string(count) : word;
}

}  // namespace stratawalk
