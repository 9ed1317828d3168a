#include "selftest/commands/duration.hpp"

#include <charconv>

#include "scanner/base/errors.hpp"
#include "scanner/base/text.hpp"

namespace hat {
namespace {

struct DurationUnit {
  std::string_view names;
  double seconds;
};

constexpr std::array<DurationUnit, 5> duration_units{{
    {"ms msec msecs millisecond milliseconds", 0.001},
    {"s sec secs second seconds", 1},
    {"m min mins minute minutes", 60},
    {"h hr hrs hour hours", 3600},
    {"d day days", 86400},
}};

/// Removes the run of these characters, and the blanks after it, from the front of `text`.
std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text = trim(text.substr(run.size()));
  return run;
}

std::optional<double> take_amount(std::string_view& text) {
  const std::string_view digits = take_run(text, "0123456789.");
  double amount = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), amount);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return amount;
}

/// Not "10:00", which could be ten minutes or ten hours.
std::optional<double> clock_seconds(std::string_view text) {
  double seconds = 0;
  for (const std::string_view separator : {":", ":", ""}) {
    const auto amount = take_amount(text);
    if (!amount || take_run(text, ":") != separator) return std::nullopt;
    seconds = seconds * 60 + *amount;
  }
  return text.empty() ? std::optional(seconds) : std::nullopt;
}

std::optional<double> unit_seconds(std::string_view text) {
  double seconds = 0;
  for (bool first = true; first || !text.empty(); first = false) {
    const auto amount = take_amount(text);
    if (!amount || (first && text.empty())) return amount;
    const std::string_view name = take_run(text, "abcdefghijklmnopqrstuvwxyz");
    const auto* unit = std::find_if(duration_units.begin(), duration_units.end(),
                                    [&](const DurationUnit& known) { return has_word(known.names, name); });
    if (unit == duration_units.end()) return std::nullopt;
    seconds += *amount * unit->seconds;
  }
  return seconds;
}

}  // namespace

Seconds parse_duration(std::string_view text) {
  const std::string lower = to_lower(trim(text));
  const auto seconds = contains(lower, ":") ? clock_seconds(lower) : unit_seconds(lower);
  if (!seconds) {
    throw InputError(
        fmt::format("\"{}\" is not a duration. Give each number its unit, as in 90s, 10m, 1.5h or 1h30m, or "
                    "write H:MM:SS.",
                    text));
  }
  if (*seconds < 0.001 || *seconds > 30 * 86400) {
    throw InputError(fmt::format("a duration must be from 1 ms to 30 days, not {}", text));
  }
  return Seconds(*seconds);
}

std::string format_clock(Seconds time) {
  const auto seconds = static_cast<std::uint64_t>(time.count());
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace hat
