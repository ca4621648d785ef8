#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <kodet/core/error.hpp>

namespace kodet {

/// Finds materials, surfaces or solids by name.
class NameIndex {
 public:
  template <class Named>
  NameIndex(char const* kind, std::vector<Named> const& items) : kind_(kind) {
    for (Named const& item : items) {
      if (!indices_.emplace(item.name, static_cast<std::uint32_t>(indices_.size())).second) {
        throw InputError("more than one ", kind, " is named '", item.name, "'");
      }
    }
  }

  std::uint32_t operator()(std::string const& name) const {
    if (auto const found = indices_.find(name); found != indices_.end()) return found->second;
    std::string known;
    for (auto const& entry : indices_) known += text(known.empty() ? "; there are " : ", ", entry.first);
    throw InputError("no ", kind_, " is named '", name, "'", indices_.size() <= 12 ? known : "");
  }

 private:
  char const* kind_;
  std::map<std::string, std::uint32_t> indices_;
};

}  // namespace kodet
