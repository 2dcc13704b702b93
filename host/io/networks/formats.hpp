// One reader per format. Each leaves the file's edges in its result, and closes it.
#pragma once

#include "host/io/networks/file_reading.hpp"
#include "host/io/text/table_head.hpp"

namespace stratawalk::reading {

/// The top of a table that should be a network.
TableHead network_head(const TextInput& input, const FileSettings& settings);

void read_table(FileReading& file, TableHead head);

bool is_matrix(const TableHead& head);
/// Whether it has many columns of numbers, which are not named as its rows are.
bool is_expression(const TableHead& head);
void read_matrix(FileReading& file, TableHead head);

bool is_sif(const TableHead& head);
void read_sif(FileReading& file);

void read_pajek(FileReading& file);
void read_multinet(FileReading& file);
void read_matrix_market(FileReading& file);
void read_gml(FileReading& file);
void read_xml(FileReading& file);
void read_json(FileReading& file);

/// Tells the format, and reads the file in it.
FileEdges read_file(const Input& input, const FileSettings& settings);

}  // namespace stratawalk::reading
