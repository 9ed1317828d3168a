#include "scanner/base/text.hpp"
#include "scanner/report/text_sections.hpp"

namespace hat {
namespace {

std::string loader_text(const Loader& loader) {
  if (loader.path.empty()) return "none";
  std::vector<std::string> facts;
  if (loader.kind != LoaderKind::other) {
    facts.emplace_back(trim((loader.kind == LoaderKind::khronos ? "Khronos " : "ocl-icd ") + loader.version));
  }
  if (!loader.opencl_version.empty()) facts.push_back("OpenCL " + loader.opencl_version);
  return facts.empty() ? loader.path : fmt::format("{} ({})", loader.path, fmt::join(facts, ", "));
}

std::string package_text(const LoadedFile& file) {
  if (file.package) return fmt::format(" ({} {})", *file.package, file.version.value_or(""));
  return file.version ? fmt::format(" (version {})", *file.version) : "";
}

void write_driver(TextPage& page, const Driver& driver) {
  const auto own = std::ranges::find(driver.files, driver.path, &LoadedFile::path);
  if (own == driver.files.end()) return;
  page.field(1, "Driver", driver.path + package_text(*own));
  if (!page.style.verbose) return;
  for (const auto& file : driver.files) {
    page.line(2,
              fmt::format("{}, {} bytes, {}{}", file.path, file.size, file.build_id.value_or("no id"),
                          package_text(file)),
              Tone::faint);
  }
}

}  // namespace

void write_installation(TextPage& page, const Installation& installation) {
  page.heading("OpenCL installation");
  page.field(1, "Loader", loader_text(installation.loader));
  for (const auto& copy : installation.loader.other_copies) page.field(1, "Unused loader", copy, Tone::faint);
  for (const auto& [name, value] : installation.variables)
    page.field(1, "Variable", fmt::format("{}={}", name, value));
  for (const auto& layer : installation.layers) page.field(1, "Layer", layer.library);
  for (const auto& registration : installation.registrations) {
    const bool for_others =
        registration.standing == Standing::hidden || registration.standing == Standing::for_32_bit;
    if (for_others && !page.style.verbose) continue;
    const bool read = registration.standing == Standing::read;
    page.field(1, "Registration",
               fmt::format("{}: {}{}", registration.source, registration.library,
                           read ? "" : fmt::format(" ({})", name_of(registration.standing))),
               read ? Tone::plain : Tone::warning);
  }
  for (const auto& driver : installation.drivers) write_driver(page, driver);
}

}  // namespace hat
