#pragma once

#include "catalogue/catalogue.hpp"
#include "run/options.hpp"

// What must hold for a program to be launched again and again.
namespace envtune::cli {

/// The words of `sh -c 'cd x && ./run.py'`, and those of a server, name programs and credentials too.
std::vector<std::string> words_and_their_parts(const Program& program);

/// Throws UsageError when the program or its --input is not there.
void require_startable(const Program& program, const Environment& baseline);

/// Makes the folder of a saved run the current one. Throws UsageError when it is gone.
void enter_folder(const std::filesystem::path& directory);

/// Takes a stdin that is redirected from a file as the program's input. Throws UsageError for a pipe with
/// data.
void take_standard_input(Program& program);

/// Throws UsageError when data has arrived on stdin, which no launch would get.
void require_silent_input(Seconds patience = Seconds(0));

/// The program's own file, the scripts and programs among its arguments, and its input, as they are now.
/// What --prepare may write is left out.
std::vector<FileDigest> digest_program_files(const Program& program, const Environment& baseline);

/// The first of those that has changed since they were recorded.
std::optional<std::filesystem::path> changed_file(const Program& program);

/// What the catalogue knows of the program that the words name, or null.
const KnownProgram* known_program(const Program& program, const Catalogue& catalogue);

/// Gives the program its normal exit statuses and its settings for repeats, and tells the user what to know.
void apply_known_program(Options& options, const Catalogue& catalogue, const Environment& baseline);

}  // namespace envtune::cli
