#include "scanner/installation/read_installation.hpp"

#include "scanner/base/environment.hpp"
#include "scanner/base/files.hpp"
#include "scanner/base/text.hpp"

namespace hat {

Installation read_installation() {
  Installation installation;
  for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"}) {
    if (const auto value = environment_variable(name)) installation.variables[name] = *value;
  }
  const auto named = environment_variable("OCL_ICD_FILENAMES").value_or("");
  for (const auto library : split(named, ":")) {
    installation.registrations.push_back({"OCL_ICD_FILENAMES", std::string(library)});
  }
  const fs::path vendors =
      environment_variable("OCL_ICD_VENDORS")
          .value_or(environment_variable("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors"));
  for (const auto& file : vendors.extension() == ".icd" ? std::vector{vendors} : list_folder(vendors)) {
    if (file.extension() != ".icd") continue;
    installation.registrations.push_back({file.string(), std::string(trim(read_bytes(file).value_or("")))});
  }
  for (const auto& registration : installation.registrations) {
    const auto same = [&](const Driver& driver) { return driver.library == registration.library; };
    if (std::none_of(installation.drivers.begin(), installation.drivers.end(), same)) {
      installation.drivers.push_back({.library = registration.library});
    }
  }
  return installation;
}

}  // namespace hat
