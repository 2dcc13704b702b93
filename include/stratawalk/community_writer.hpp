#pragma once

#include <span>

#include "stratawalk/local.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

/// A `nested` table has columns for the level and its sharpness. The network must outlive it.
ResultTable community_table(const Network& network, std::span<const Community> communities, bool nested);

/// Streams local communities to a file. The caller commits the file after `finish`.
class CommunityWriter {
 public:
  CommunityWriter(OutputFile& file, Format format, bool nested, const Network& network,
                  const RunRecord& record, int threads = 0);

  void add(std::span<const Community> communities) {
    writer_.add(community_table(network_, communities, nested_));
  }
  void finish() { writer_.finish(); }

 private:
  const Network& network_;
  bool nested_;
  TableWriter writer_;
};

}  // namespace stratawalk
