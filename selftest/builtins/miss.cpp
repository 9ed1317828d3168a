#include "selftest/builtins/miss.hpp"

#include <algorithm>
#include <cmath>

#include "scanner/base/text.hpp"
#include "selftest/builtins/answer.hpp"

namespace hat::builtins {
namespace {

std::string input_text(const Miss& miss) {
  const Check& check = *miss.check;
  // An edge case in another lane may be the cause.
  const bool own_lane = check.samples->lanewise && miss.harm > Harm::edge;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < check.arguments.size(); ++i) {
    const Operand& argument = check.arguments[i];
    std::vector<std::string> lanes;
    for (int lane = 0; lane < argument.lanes; ++lane) {
      if (own_lane && lane != miss.lane) continue;
      lanes.push_back(format_value(*argument.type, check.input(miss.item, i, lane)));
    }
    const std::string values = fmt::to_string(fmt::join(lanes, ", "));
    parts.push_back(
        fmt::format("{} = {}", argument_names.at(i), lanes.size() == 1 ? values : "(" + values + ")"));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string error_text(const ScalarType& type, const Allowed& allowed, Bits bits) {
  if (!type.is_float()) {
    const bool above = wide_value(type, bits) > wide_value(type, allowed.ideal);
    return fmt::format("off by {}", (above ? bits - allowed.ideal : allowed.ideal - bits) & type.mask());
  }
  const Real actual = value_of(type, bits);
  const Real ideal = value_of(type, allowed.ideal);
  if (actual == ideal) return "the sign of zero is wrong";
  if (!std::isfinite(actual) || !std::isfinite(ideal)) return "not the same kind of value";
  const auto error = static_cast<double>(ulp_error(type, actual, allowed.exact));
  if (allowed.tolerance == 0) {
    return fmt::format("off by {:.3g} ULP, must be {}", error,
                       ideal == allowed.exact ? "exact" : "correctly rounded");
  }
  return fmt::format("off by {:.4g} ULP, limit {:.4g}", error,
                     static_cast<double>(allowed.tolerance / ulp_at(type, allowed.exact)));
}

bool same_function(const Check& a, const Check& b) {
  return a.function == b.function && a.variant == b.variant && *a.arguments[0].type == *b.arguments[0].type;
}

/// The first few, and a count of the rest.
std::string some_of(const std::vector<std::string>& names, std::string_view separator) {
  constexpr std::size_t named = 4;
  if (names.size() <= named + 1) return fmt::to_string(fmt::join(names, separator));
  return fmt::format("{} and {} more", fmt::join(std::span(names).first(named), separator),
                     names.size() - named);
}

std::string feature_of(const std::vector<Miss>& misses, const std::vector<std::string>& functions) {
  const Harm worst = misses.front().harm;
  if (worst == Harm::denormal && functions.size() > 1) return "denormals";
  // No commas, since a verdict lists its features with them.
  return (worst == Harm::slight ? "last digits of " : "edge cases of ") + some_of(functions, "/");
}

}  // namespace

Harm harm_of(const Check& check, std::size_t item, int lane, Bits actual) {
  const Expected& expected = check.expected(item, lane);
  if (expected.rarity != Rarity::ordinary)
    return expected.rarity == Rarity::edge ? Harm::edge : Harm::denormal;
  // An edge case in one lane can spoil the others.
  for (int other = 0; other < check.result.lanes; ++other) {
    if (check.expected(item, other).rarity != Rarity::ordinary) return Harm::edge;
  }
  const ScalarType& type = *check.result.type;
  if (!type.is_float() || check.is_operator) return Harm::serious;
  // Two thirds of the digits are right.
  const Real slack = std::ldexp(ulp_at(type, expected.allowed.exact), type.precision / 3);
  const Real error = std::abs(value_of(type, actual) - expected.allowed.exact);
  return error <= expected.allowed.tolerance + slack ? Harm::slight : Harm::serious;
}

std::string label_of(const Check& check) {
  std::vector<std::string> types;
  types.reserve(check.arguments.size());
  for (const auto& argument : check.arguments) types.push_back(argument.name());
  return fmt::format("{}{}({}){}{}", check.call, check.is_operator ? " " : "", fmt::join(types, ", "),
                     check.variant.empty() ? "" : ", ", check.variant);
}

std::string describe(const Miss& miss) {
  const Check& check = *miss.check;
  const ScalarType& type = *check.result.type;
  const Allowed& allowed = check.expected(miss.item, miss.lane).allowed;
  const std::string place =
      check.result.lanes == 1 ? ""
                              : fmt::format(", {} {}", check.result.is_array ? "element" : "lane", miss.lane);
  const Bits poison = poison_of(type);
  const std::string actual = format_value(type, miss.actual);
  std::string outcome = fmt::format(
      "{}{}, expected {}: {}", actual, miss.actual == poison && type.size > 1 ? " (never written)" : "",
      format_value(type, allowed.ideal), error_text(type, allowed, miss.actual));
  if (check.result.is_array && allowed.ideal == poison) outcome = actual + " where nothing may be written";
  return fmt::format("{}{}: {} gave {} ({} of {} wrong)", label_of(check), place, input_text(miss), outcome,
                     miss.wrong, miss.total);
}

void report_misses(TestResult& result, std::vector<Miss> misses) {
  std::stable_sort(misses.begin(), misses.end(),
                   [](const Miss& a, const Miss& b) { return a.harm > b.harm; });
  std::vector<std::string> functions;
  std::vector<std::string> lines;
  result.reproducers.emplace();
  for (auto miss = misses.begin(); miss != misses.end(); ++miss) {
    const auto alike = [&](const Miss& other) { return same_function(*miss->check, *other.check); };
    if (std::any_of(misses.begin(), miss, alike)) continue;
    std::vector<std::string> overloads;
    for (auto other = miss + 1; other != misses.end(); ++other) {
      const std::string name = other->check->arguments[0].is_array ? other->check->result.name()
                                                                   : other->check->arguments[0].name();
      if (alike(*other) && std::count(overloads.begin(), overloads.end(), name) == 0)
        overloads.push_back(name);
    }
    lines.push_back(describe(*miss) + (overloads.empty() ? "" : "; also with " + some_of(overloads, ", ")));
    result.reproducers->push_back(reproducer_of(*miss));
    if (std::count(functions.begin(), functions.end(), miss->check->function) == 0) {
      functions.push_back(miss->check->function);
    }
  }
  result.details["wrong"] = lines;
  constexpr std::size_t shown_lines = 12;
  result.status = Status::fail;
  result.cause = "result.wrong";
  result.message = first_lines(fmt::to_string(fmt::join(lines, "\n")), shown_lines);
  result.details["harm"] = name_of(misses.front().harm);
  if (misses.front().harm != Harm::serious) result.feature = feature_of(misses, functions);
}

}  // namespace hat::builtins
