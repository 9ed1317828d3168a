// The OpenCL software on a machine, and what workers saw of it.
#pragma once

#include <map>
#include <vector>

#include "scanner/model/incident.hpp"

namespace hat {

/// One place that names a driver to the loader.
struct Registration {
  std::string source;   ///< The .icd file, or the variable.
  std::string library;  ///< As it is written there.
};
HAT_JSON_FIELDS(Registration, source, library)

/// A platform as one worker saw it.
struct SeenPlatform {
  std::string name;
  std::string version;
  std::string module;  ///< The file that holds its code.
  int device_count = 0;
  std::optional<std::string> device_error;  ///< From clGetDeviceIDs, unless it only said that there are none.
};
HAT_JSON_FIELDS(SeenPlatform, name, version, module, device_count, device_error)

/// What one worker saw, through the untouched loader or with one driver alone.
struct View {
  /// Absent if the worker did not live through the listing.
  std::optional<std::vector<SeenPlatform>> platforms;
  std::optional<std::string> error;  ///< From clGetPlatformIDs, unless it only said that there are none.
  std::optional<Incident> incident;  ///< While listing, or at exit.
  std::string output;                ///< What the drivers printed.
};
HAT_JSON_FIELDS(View, platforms, error, incident, output)

struct Driver {
  std::string library;
  View alone;
};
HAT_JSON_FIELDS(Driver, library, alone)

struct Installation {
  std::map<std::string, std::string> variables;  ///< Only those that bear on OpenCL.
  std::vector<Registration> registrations;
  View application;  ///< Through the untouched loader.
  std::vector<Driver> drivers;
};
HAT_JSON_FIELDS(Installation, variables, registrations, application, drivers)

}  // namespace hat
