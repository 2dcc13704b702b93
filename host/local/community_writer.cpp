#include "stratawalk/community_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <optional>

#include "host/io/graphml_writer.hpp"
#include "host/io/text_output.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {
namespace {

// Scores are printed in the fewest digits that give the float back, so equal text means a tie.

/// Levels of one seed need names of their own where nothing else tells them apart.
std::string distinct_name(const Community& community) {
  return community.level == 0 ? community.name : fmt::format("{}/{}", community.name, community.level);
}

void format_tsv(const Network& network, const Community& community, fmt::memory_buffer& text) {
  const std::string seed = tsv_field(community.name);
  const std::string level =
      community.level == 0 ? "" : fmt::format("\t{}\t{:.3f}", community.level, community.sharpness);
  for (const Member& member : community.members) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}\t{}\t{}\t{}\t{}\t{:d}{}\n"), seed,
                   tsv_field(network.node_names[member.node]), member.score, member.z,
                   network.degree(member.node), member.is_seed, level);
  }
}

void format_gmt(const Network& network, const Community& community, fmt::memory_buffer& text) {
  fmt::format_to(fmt::appender(text), "{}\tsize={}", distinct_name(community), community.members.size());
  if (community.level > 0) fmt::format_to(fmt::appender(text), " sharpness={:.3f}", community.sharpness);
  for (const Member& member : community.members) {
    text.push_back('\t');
    text.append(network.node_names[member.node]);
  }
  text.push_back('\n');
}

void format_json(const Network& network, const Community& community, fmt::memory_buffer& text) {
  fmt::format_to(fmt::appender(text), "\n{{\"seed\":{},", json_string(community.name));
  if (community.level > 0)
    fmt::format_to(fmt::appender(text), R"("level":{},"sharpness":{},)", community.level,
                   community.sharpness);
  text.append(std::string_view("\"members\":["));
  for (const Member& member : community.members) {
    fmt::format_to(fmt::appender(text),
                   FMT_COMPILE("{}{{\"node\":{},\"score\":{},\"z\":{},\"degree\":{},\"is_seed\":{}}}"),
                   &member == community.members.data() ? "" : ",",
                   json_string(network.node_names[member.node]), member.score, member.z,
                   network.degree(member.node), member.is_seed);
  }
  text.append(std::string_view("]}"));
}

}  // namespace

struct CommunityWriter::State {
  OutputFile& file;
  Format format;
  const Network& network;
  int threads;
  std::optional<GraphmlWriter> graphml;
  bool started = false;

  void add_graphml(const Community& community) {
    std::vector<NodeId> nodes;
    std::vector<double> values;
    for (const Member& member : community.members) {
      nodes.push_back(member.node);
      values.insert(values.end(), {member.score, member.z, static_cast<double>(network.degree(member.node)),
                                   member.is_seed ? 1.0 : 0.0});
    }
    graphml->add(distinct_name(community), nodes, values);
  }

  void add_text(std::span<const Community> communities) {
    const auto format_one = format == Format::tsv   ? format_tsv
                            : format == Format::gmt ? format_gmt
                                                    : format_json;
    std::vector<fmt::memory_buffer> texts(communities.size());
    parallel_for(threads, texts.size(), 4, [&](std::size_t index, int) {
      if (format == Format::json && (started || index > 0)) texts[index].push_back(',');
      format_one(network, communities[index], texts[index]);
    });
    for (const fmt::memory_buffer& text : texts) file.write({text.data(), text.size()});
    started = started || !communities.empty();
  }
};

CommunityWriter::CommunityWriter(OutputFile& file, Format format, bool nested, const Network& network,
                                 const RunRecord& record, int threads)
    : state_(new State{file, format, network, thread_count(threads), std::nullopt}) {
  using Type = GraphmlWriter::Type;
  if (format == Format::tsv) {
    file.write(fmt::format("seed\tnode\tscore\tz\tdegree\tis_seed{}\n", nested ? "\tlevel\tsharpness" : ""));
  }
  if (format == Format::json) file.write(fmt::format("{{{},\"communities\":[", json_members(record)));
  if (format != Format::graphml) return;
  state_->graphml.emplace(
      file, network,
      std::vector<GraphmlWriter::Attribute>{
          {"score", Type::real}, {"z", Type::real}, {"degree", Type::integer}, {"is_seed", Type::boolean}});
}

CommunityWriter::~CommunityWriter() = default;

void CommunityWriter::add(std::span<const Community> communities) {
  if (!state_->graphml) return state_->add_text(communities);
  for (const Community& community : communities) state_->add_graphml(community);
}

void CommunityWriter::finish() {
  if (state_->graphml) state_->graphml->finish();
  if (state_->format == Format::json) state_->file.write("\n]}\n");
}

}  // namespace stratawalk
