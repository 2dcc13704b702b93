// Each function adds a subcommand, which runs as its CLI11 callback and fails by throwing.
#pragma once

#include <CLI/CLI.hpp>

namespace stratawalk::cli {

void add_info(CLI::App& app);
void add_convert(CLI::App& app);

void add_local(CLI::App& app);
void add_scan(CLI::App& app);
void add_modules(CLI::App& app);
void add_compare(CLI::App& app);
void add_rank(CLI::App& app);
void add_multixrank(CLI::App& app);
void add_join(CLI::App& app);
void add_doctor(CLI::App& app);

void add_hidden(CLI::App& app);

void add_evaluate(CLI::App& app);
void add_validate(CLI::App& app);
void add_generate(CLI::App& app);

void add_complexes(CLI::App& app);

void add_coexpress(CLI::App& app);
void add_enrich(CLI::App& app);

}  // namespace stratawalk::cli
