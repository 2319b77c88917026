#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "doctor/finding.hpp"
#include "environment/credentials.hpp"
#include "environment/formats/env_file.hpp"

namespace envtune {

/// Takes out of a diagnosis's text what must not reach the public: credentials, the values of variables that
/// the catalogue does not describe, and what identifies a person, a machine or a card. Each becomes a mark
/// such as [hidden], [host] or [$HOME].
class Redactor {
 public:
  explicit Redactor(const Catalogue& catalogue) : catalogue_(&catalogue) {}

  void learn_host(const std::string& name);
  void learn(const FileEnvironment& environment);

  /// A finding may quote the value of a misspelt name, however short it is.
  void learn(const Finding& finding, const FileEnvironment& environment);

  /// `text` must be printable. Not const, because UUIDs are numbered as they are met.
  std::string redacted(std::string_view text);

  /// The value of a catalogued variable, as far as it may be shown.
  std::string shown_value(const Setting& setting);

 private:
  struct PrivateText {
    std::string text;
    std::string mark;
    bool is_word = false;  ///< It counts only where no letter or digit adjoins it.
  };

  void learn(const Setting& setting);
  void learn_name(const std::string& name, const std::string& mark);
  void learn_catalogued(const Entry& entry, const std::string& value);
  void learn_uncatalogued(const std::string& name, const std::string& value);
  void add(const PrivateText& whole);

  [[nodiscard]] std::string without_private_texts(std::string_view text) const;
  std::string uuid_mark(std::string_view uuid);

  const Catalogue* catalogue_;
  Credentials credentials_;
  std::vector<PrivateText> private_texts_;
  std::vector<std::string> uuid_starts_;
};

}  // namespace envtune
