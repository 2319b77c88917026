#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "report/guidance.hpp"
#include "report/page/template.hpp"
#include "report/summary.hpp"

// What the templates show. Each view is null when it has nothing to say.
namespace envtune::page {

inline constexpr std::array verdicts_best_first{
    Verdict::better,         Verdict::mixed, Verdict::misses_requirement,
    Verdict::changes_result, Verdict::worse, Verdict::inconclusive,
    Verdict::same,           Verdict::failed};

// One for each template of the same name.
View answer_view(const JudgedRun& judged, const Summary& summary);
View gains_view(const JudgedRun& judged, std::vector<CandidateVerdict> outcomes);
View charts_view(const JudgedRun& judged);
View heat_map_view(const JudgedRun& judged);
View launches_view(const JudgedRun& judged);
View tuning_view(const JudgedRun& judged);
View bisection_view(const JudgedRun& judged);
View devices_view(const Run& run);
View failures_view(const Run& run, const Summary& summary);
View setup_view(const JudgedRun& judged);
View variables_view(std::span<const JudgedRun> runs);

/// Makes a link of each setting in `view` whose variable has an entry in `variables`, a variables_view.
void link_settings(View& view, const View& variables);

// Parts of several.
View step_view(const Guidance::Step& step, const Run& run);
View settings_view(const Settings& settings);
View verdict_view(std::optional<Verdict> verdict);
View verdict_view(const CandidateVerdict& candidate);  ///< With the kind of its failure.
View lines_view(std::string_view text);  ///< Each line is printable, so Markdown can indent it as code.
View sources_view(std::span<const std::string> addresses);

}  // namespace envtune::page
