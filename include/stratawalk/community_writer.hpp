#pragma once

#include <memory>
#include <span>

#include "stratawalk/local.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {

/// Streams local communities to a file. The caller commits the file after `finish`.
class CommunityWriter {
 public:
  /// A `nested` table has columns for the level and its sharpness.
  CommunityWriter(OutputFile& file, Format format, bool nested, const Network& network,
                  const RunRecord& record, int threads = 0);
  ~CommunityWriter();

  void add(std::span<const Community> communities);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stratawalk
