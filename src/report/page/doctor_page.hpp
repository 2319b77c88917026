#pragma once

#include <string>

#include "doctor/redactor.hpp"
#include "os/system.hpp"
#include "report/page/template.hpp"

namespace envtune {

/// What was checked, when, and by which envtune.
struct DoctorContext {
  std::string subject;  ///< Files or a process. Empty for the caller's own environment.
  std::string version;
  std::string time;
  os::Machine machine;  ///< Where envtune ran.
};

/// A page for a public bug report: every text of the user's goes through `redactor`.
std::string doctor_page(const Diagnosis& diagnosis, const DoctorContext& context, const Catalogue& catalogue,
                        Redactor redactor, page::Markup markup);

}  // namespace envtune
