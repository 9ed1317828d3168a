// What inspection and experiments showed of one driver.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scanner/model/incident.hpp"

namespace hat {

struct LoadedFile {
  std::string path;
  std::uint64_t size = 0;
  std::optional<std::string> build_id;
  std::optional<std::string> package;
  std::optional<std::string> version;       ///< The package's, or a DLL's own.
  std::optional<std::string> conda_prefix;  ///< Present if the package is conda's and not the system's.
};
HAT_JSON_FIELDS(LoadedFile, path, size, build_id, package, version, conda_prefix)

enum class LoadFault {
  missing,             ///< No such file.
  unreadable,          ///< This user may not read it.
  wrong_architecture,  ///< For another processor or word size.
  corrupt,             ///< Empty, truncated, or no library at all.
  dependency,          ///< Something that it needs is absent, corrupt or too old.
  not_a_driver,        ///< A library without a driver's entry points.
  is_a_loader,
  no_platform,  ///< A driver that loads, and says that it has no platform.
  rejected,     ///< It offers a platform when asked directly, and the loader does not take it.
};
HAT_ENUM_NAMES(LoadFault, "missing", "unreadable", "wrong-architecture", "corrupt", "dependency",
               "not-a-driver", "is-a-loader", "no-platform", "rejected")

/// Why a driver gives the loader no platform.
struct LoadFailure {
  LoadFault fault = LoadFault::missing;
  std::string reason;               ///< Ends a sentence that starts with the library: "is empty".
  std::string evidence;             ///< The dynamic linker's words, and what the driver printed.
  std::vector<std::string> absent;  ///< The libraries that it needs in vain.
};
HAT_JSON_FIELDS(LoadFailure, fault, reason, evidence, absent)

/// What a worker found when it loaded a library by itself, without the loader.
struct Probe {
  std::optional<std::string> error;  ///< From the dynamic linker.
  bool has_entry_points = false;     ///< Those of cl_khr_icd.
  bool is_loader = false;
  std::string answer;  ///< Of clIcdGetPlatformIDsKHR: the name of its error code.
  int platforms = 0;
};
HAT_JSON_FIELDS(Probe, error, has_entry_points, is_loader, answer, platforms)

enum class DamageKind {
  broken,   ///< Seen from the file alone: absent, empty, truncated, unreadable.
  altered,  ///< Not what its package installed.
  mixed,    ///< Of another version, or from another place, than the driver's other parts.
};
HAT_ENUM_NAMES(DamageKind, "broken", "altered", "mixed")

struct Damage {
  DamageKind kind = DamageKind::broken;
  std::string path;
  std::string problem;  ///< Ends a sentence that starts with the path.
  std::optional<std::string> package;
  std::optional<std::string> conda_prefix;
};
HAT_JSON_FIELDS(Damage, kind, path, problem, package, conda_prefix)

enum class RungOutcome { works, does_not_build, does_not_run, wrong_result };
HAT_ENUM_NAMES(RungOutcome, "works", "does not build", "does not run", "gives a wrong result")

/// One kernel of kernels/ladder. The climb ends at the first that fails.
struct Rung {
  std::string kernel;
  RungOutcome outcome = RungOutcome::works;
};
HAT_JSON_FIELDS(Rung, kernel, outcome)

enum class RemedyKind {
  cache,        ///< Another folder for the driver's cache or temporary files.
  opt_in,       ///< A variable that the driver wants.
  unset,        ///< One of the user's variables does harm.
  drop_folder,  ///< A folder of LD_LIBRARY_PATH does harm. `detail` names it.
  search_path,  ///< A library or a program is there, and was not found.
};
HAT_ENUM_NAMES(RemedyKind, "cache", "opt-in", "unset", "drop-folder", "search-path")

/// A change of the environment with which a failing driver was seen to work.
struct Remedy {
  RemedyKind kind = RemedyKind::unset;
  std::map<std::string, std::string> set;
  std::vector<std::string> unset;
  std::string detail;  ///< What is wrong with things as they are, where that is known.
};
HAT_JSON_FIELDS(Remedy, kind, set, unset, detail)

/// How a driver that works alone fails in company.
struct Conflict {
  std::string other;  ///< Another Driver's `library`, or the system's C++ library; empty if no pair shows it.
  bool cxx_library = false;
  std::string symptom;  ///< "its platform vanishes".
  std::string evidence;
  std::optional<std::string> preload;  ///< A library that was seen to end the conflict when preloaded.
};
HAT_JSON_FIELDS(Conflict, other, cxx_library, symptom, evidence, preload)

}  // namespace hat
