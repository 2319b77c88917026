#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/page/charts/charts.hpp"
#include "report/page/charts/plot_labels.hpp"
#include "report/phrases.hpp"

// The picture holds the names of variables and never a value, so it cannot show one that is hidden.
namespace envtune::page {
namespace {

// With more, the cells of a strip are too thin on a phone to have gaps.
constexpr std::size_t most_parted_cells = 60;

using VariableNames = std::set<std::string>;

// How the program went in one environment.
enum class Went { well, with_symptom, otherwise, unsettled };

VariableNames names_in(std::span<const FoundCause> causes) {
  VariableNames names;
  for (const auto& cause : causes) {
    for (const auto& variable : cause.variables) names.insert(variable.bad.name);
  }
  return names;
}

std::string names_in_words(const VariableNames& names) {
  constexpr std::size_t most_named = 4;
  if (names.size() > most_named) return count_of(names.size(), "variable");
  return join(texts_of(names, [](const std::string& name) { return elided(name, 60); }), ", ");
}

Went how_rest_went(const Bisection& bisection) {
  switch (bisection.end) {
    case Bisection::End::cured: return Went::well;
    case Bisection::End::goes_otherwise: return Went::otherwise;
    default: break;
  }
  const auto& rest = bisection.rest;
  const bool has_symptom =
      bisection.end == Bisection::End::more_causes || rest.with_symptom * 2 > rest.launches;
  return has_symptom ? Went::with_symptom : Went::unsettled;
}

class CauseChart {
 public:
  CauseChart(const Bisection& bisection, const Run& run)
      : bisection_(&bisection), run_(&run), blamed_(names_in(bisection.causes)) {
    for (const auto& difference : run.options.given) all_.insert(difference.name);
  }

  [[nodiscard]] View view() const {
    const auto differences = run_->options.given.size();
    const VariableNames suspects(bisection_->suspects.begin(), bisection_->suspects.end());
    const bool has_suspects = !suspects.empty() && suspects.size() + blamed_.size() < differences;
    return {{"stages", stages(has_suspects ? suspects.size() : 0)},
            {"cells", differences <= most_parted_cells ? View(differences) : View()},
            {"environments", environments()},
            {"has_cause", !blamed_.empty()},
            {"has_suspects", has_suspects},
            {"suspect_names", names_in_words(suspects)},
            {"suspect_runs", runs_of(suspects)}};
  }

 private:
  // From all differences to the cause.
  [[nodiscard]] View stages(std::size_t suspects) const {
    const auto stage = [](std::size_t count, std::string_view one, std::string_view many) -> View {
      return {{"count", count}, {"words", count == 1 ? one : many}};
    };
    const auto differences = run_->options.given.size();
    auto view = View::array();
    view.push_back(stage(differences, "difference", "differences"));
    view.push_back(stage(run_->launches.size(), "launch", "launches"));
    if (bisection_->causes.size() > 1) {
      view.push_back(stage(bisection_->causes.size(), "", "separate causes"));
    } else if (!blamed_.empty()) {
      view.push_back(stage(blamed_.size(), "is to blame", "are to blame together"));
    } else if (bisection_->symptom) {
      view.push_back(
          stage(suspects > 0 ? suspects : differences, "is still suspected", "are still suspected"));
    } else {
      view.push_back(stage(0, "", bisection_->is_settled() ? "are to blame" : "are blamed so far"));
    }
    return view;
  }

  [[nodiscard]] View environments() const {
    const auto& bisection = *bisection_;
    auto view = View::array();
    view.push_back(environment("Good environment", "", {}, bisection.good, Went::well));
    const auto without_symptom = bisection.is_settled() ? Went::well : Went::unsettled;
    view.push_back(environment("Bad environment", "", all_, bisection.bad,
                               bisection.symptom ? Went::with_symptom : without_symptom));
    for (const auto& cause : bisection.causes) {
      const auto names = names_in({&cause, 1});
      view.push_back(environment("Good, but with the bad", names_in_words(names), names, cause.tally,
                                 Went::with_symptom));
    }
    if (bisection.rest.launches == 0) return view;
    auto rest = all_;
    std::erase_if(rest, [&](const std::string& name) { return blamed_.contains(name); });
    view.push_back(environment("Bad, but with the good", names_in_words(blamed_), rest, bisection.rest,
                               how_rest_went(bisection)));
    return view;
  }

  [[nodiscard]] View environment(std::string_view side, const std::string& changed,
                                 const VariableNames& bad_values, const MixtureTally& tally,
                                 Went went) const {
    VariableNames causes;
    std::ranges::set_intersection(bad_values, blamed_, std::inserter(causes, causes.end()));
    constexpr std::array kinds{"well", "ill", "otherwise", "unsettled"};
    constexpr std::array signs{"✓", "✕", "≠", "?"};
    return {{"side", side},
            {"changed", changed},
            {"bad_runs", runs_of(bad_values)},
            {"cause_runs", runs_of(causes)},
            {"kind", kinds.at(static_cast<std::size_t>(went))},
            {"sign", signs.at(static_cast<std::size_t>(went))},
            {"outcome", outcome_words(tally, went)},
            {"launches", launch_words(tally, went)},
            {"bar", bar(tally)}};
  }

  // The stretches of a strip whose differences are among `names`, in percent.
  [[nodiscard]] View runs_of(const VariableNames& names) const {
    const auto& differences = run_->options.given;
    const auto share = [&](std::ptrdiff_t cells) {
      return fmt::format("{:.2f}",
                         100.0 * static_cast<double>(cells) / static_cast<double>(differences.size()));
    };
    const auto is_named = [&](const Setting& difference) { return names.contains(difference.name); };
    auto runs = View::array();
    for (auto start = std::ranges::find_if(differences, is_named); start != differences.end();) {
      const auto end = std::find_if_not(start, differences.end(), is_named);
      runs.push_back({{"from", share(start - differences.begin())}, {"width", share(end - start)}});
      start = std::find_if(end, differences.end(), is_named);
    }
    return runs;
  }

  [[nodiscard]] const MetricVerdict* slower_metric() const {
    const bool is_slower = bisection_->symptom == Symptom::slower && !bisection_->metrics.empty();
    return is_slower ? &bisection_->metrics.front() : nullptr;
  }

  [[nodiscard]] std::string outcome_words(const MixtureTally& tally, Went went) const {
    if (went == Went::otherwise) return "Goes wrong in another way";
    if (went == Went::unsettled) return "Not settled";
    const bool is_well = went == Went::well;
    if (std::holds_alternative<note::MissedRequirement>(bisection_->sign))
      return is_well ? "Meets the limit" : "Misses the limit";
    if (bisection_->symptom == Symptom::changes_result) return is_well ? "Usual result" : "Another result";
    const auto* metric = slower_metric();
    if (metric == nullptr) return is_well ? "Works" : "Fails";
    if (is_well) return "As usual";
    const auto moved = metric->moved_to(tally.value);
    return moved.gain ? describe_change(moved, moved.gain->typical) : "Slower";
  }

  static std::string launch_words(const MixtureTally& tally, Went went) {
    const auto launches = count_of(tally.launches, "launch", "launches");
    const auto agreeing = went == Went::well ? tally.launches - tally.with_symptom : tally.with_symptom;
    if (went > Went::with_symptom || tally.launches == 1) return "in " + launches;
    return fmt::format("in {} of {}", agreeing, launches);
  }

  [[nodiscard]] View bar(const MixtureTally& tally) const {
    const auto* metric = slower_metric();
    if (metric == nullptr || tally.value <= 0) return {};
    auto longest = std::max({bisection_->good.value, bisection_->bad.value, bisection_->rest.value});
    for (const auto& cause : bisection_->causes) longest = std::max(longest, cause.tally.value);
    return {{"width", fmt::format("{:.1f}", 100 * *tally.value / *longest)},
            {"value", format_value(tally.value, metric->unit)}};
  }

  const Bisection* bisection_;
  const Run* run_;
  VariableNames blamed_;
  VariableNames all_;
};

}  // namespace

View cause_chart(const Bisection& bisection, const Run& run) {
  if (run.options.given.empty() || bisection.good.launches == 0 || bisection.bad.launches == 0) return {};
  return CauseChart(bisection, run).view();
}

}  // namespace envtune::page
