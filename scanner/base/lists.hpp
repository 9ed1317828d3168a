#pragma once

#include <algorithm>
#include <vector>

namespace hat {

/// For a short list that keeps the order in which its values first came.
template <class T, class Value>
void add_unless_listed(std::vector<T>& list, const Value& value) {
  if (std::find(list.begin(), list.end(), value) == list.end()) list.emplace_back(value);
}

}  // namespace hat
