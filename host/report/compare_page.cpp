// page/differences.js reads what this writes.
#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/report/page_data.hpp"

namespace stratawalk {

std::string report_page(const Network& network, const Comparison& comparison, const ReportOptions& options) {
  std::vector<std::string> rows;
  for (const Difference& one : comparison.nodes) {
    if (!one.p) continue;
    rows.push_back(fmt::format(
        R"({{"name":{},"distance":{:.3g},"excess":{:.3g},"p":{:.3g},"q":{:.3g},"degrees":[{},{}],"shared":{},"gained":{},"lost":{}}})",
        json_string(one.node), one.distance.value_or(0), one.excess.value_or(0), *one.p, one.q.value_or(1),
        one.degree, one.other_degree, one.shared, report::json_strings(one.gained),
        report::json_strings(one.lost)));
  }
  return report::fill_page("compare", network, {},
                           fmt::format(",\"tested\":{},\"significant\":{},\n\"differences\":[{}]",
                                       comparison.tested, comparison.significant, fmt::join(rows, ",\n")),
                           options);
}

}  // namespace stratawalk
