// Man pages and shell completions, from the same definitions that parse the command line.
#pragma once

#include <string>

namespace CLI {
class App;
}

namespace hat {

std::string man_page(const CLI::App& app);
std::string bash_completion(const CLI::App& app);
std::string zsh_completion(const CLI::App& app);

/// A hidden option for the build, `--generate man|bash|zsh`. It prints and ends as --version does.
void add_generate_option(CLI::App& app);

}  // namespace hat
