#include "stratawalk/community_writer.hpp"

#include <fmt/format.h>

namespace stratawalk {

ResultTable community_table(const Network& network, std::span<const Community> communities, bool nested) {
  ResultTable table{.name = "communities", .description_separator = ' '};
  table.add_members(network, communities, &Community::members, &Member::node);
  std::vector<Member> members;
  members.reserve(table.members.rows());
  for (const Community& one : communities)
    members.insert(members.end(), one.members.begin(), one.members.end());
  table.members.add("score", members, &Member::score);
  table.members.add("z", members, &Member::z);
  table.members.add("degree", members, [&](const Member& member) { return network.degree(member.node); });
  table.members.add("is_seed", members, &Member::is_seed);

  // Levels of one seed need names of their own where no column tells them apart.
  const auto distinct_name = [](const Community& one) {
    return one.level == 0 ? one.name : fmt::format("{}/{}", one.name, one.level);
  };
  const auto size = [](const Community& one) { return one.members.size(); };
  table.rows.add("seed", communities, &Community::name).only_in({Format::tsv, Format::json});
  table.rows.add("name", communities, distinct_name).only_in({Format::gmt, Format::graphml});
  table.rows.add("size", communities, size).only_in({Format::gmt});
  if (!nested) return table;
  table.rows.add("level", communities, &Community::level).only_in({Format::tsv, Format::json});
  Column& sharpness =
      table.rows.add("sharpness", communities, &Community::sharpness).except_in({Format::graphml});
  sharpness.print = [values = std::get<Column::Floats>(sharpness.values)](std::string& text, std::size_t row,
                                                                          Format format) {
    text += format == Format::json ? fmt::to_string(values[row]) : fmt::format("{:.3f}", values[row]);
  };
  return table;
}

CommunityWriter::CommunityWriter(OutputFile& file, Format format, bool nested, const Network& network,
                                 const RunRecord& record, int threads)
    : network_(network),
      nested_(nested),
      writer_(file, format, community_table(network, {}, nested), record, threads) {}

}  // namespace stratawalk
