#pragma once

#include <CLI/CLI.hpp>

#include "scanner/base/errors.hpp"
#include "scanner/base/text.hpp"

namespace hat {

/// Throws InputError for an option that would otherwise be ignored in silence.
inline void refuse_suite_options(const CLI::App& app, std::string_view command,
                                 std::string_view except = "") {
  for (const char* name : {"--level", "--list", "--filter", "--reproducers"}) {
    if (name != except && app.count(name) > 0)
      throw InputError(fmt::format("{} is for the built-in tests, not for {}", name, command));
  }
}

}  // namespace hat
