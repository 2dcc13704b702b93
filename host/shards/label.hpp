// How a shard's label is stored.
#pragma once

#include "stratawalk/shards.hpp"

namespace stratawalk {

/// The label beside a shard. Throws InputError if there is none, or the file is not the one labelled.
ShardLabel read_label(const std::filesystem::path& shard);

/// For people: what shows that two shards are not of one scan. Empty if they are.
std::string scans_differ(const ShardLabel& first, const ShardLabel& second);
bool is_scan_of(const ScanIdentity& scan, const Network& network);
[[noreturn]] void refuse_to_resume(const std::filesystem::path& path, const std::string& difference);

/// Lines of text, with which labels and checkpoints say what they are a part of.
std::string part_text(const ScanIdentity& scan, const Shard& shard);
std::pair<ScanIdentity, Shard> parse_part(const std::string& text);

}  // namespace stratawalk
