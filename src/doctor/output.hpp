#pragma once

#include <string>

#include "doctor/doctor.hpp"
#include "text/json_fwd.hpp"
#include "text/layout.hpp"

namespace envtune {

// Words that the terminal and the page share.
std::string verdict_of(const Diagnosis& diagnosis);           ///< "Found 1 error."
std::string_view consequence_of(const Diagnosis& diagnosis);  ///< Empty when there is no problem.
std::string location_of(const Finding& finding);              ///< "Line 3 of compose.yaml (web)", or empty.
std::string where_fixes_go(const Diagnosis& diagnosis);
std::string bisect_advice();  ///< Introduces `bisect_example`.
constexpr std::string_view bisect_example = "envtune bisect --good GOOD_FILE --bad BAD_FILE -- COMMAND";

std::string diagnosis_text(const Diagnosis& diagnosis, const Style& style);

/// {"findings": […], "checked": […]}.
Json diagnosis_json(const Diagnosis& diagnosis);

/// The message, and the setting that was probably meant: a warning for commands that take settings.
std::string describe(const Finding& finding);

}  // namespace envtune
