#include <set>

#include "scanner/base/files.hpp"
#include "scanner/base/text.hpp"
#include "scanner/compare/diff_parts.hpp"
#include "scanner/report/wording.hpp"

namespace hat {
namespace {

std::string base_name(const std::string& path) {
  return fs::path(path).filename().string();
}

/// "libLLVM" for libLLVM-15.so.1, so that a library pairs with its other version.
std::string library_stem(const std::string& path) {
  const std::string name = base_name(path);
  const std::string stem = name.substr(0, name.find(".so"));
  return stem.substr(0, stem.find_last_not_of("0123456789.-") + 1);
}

std::string file_text(const LoadedFile* file) {
  if (file == nullptr) return "not among the driver's files";
  std::string text = fmt::format("{}\n{} bytes", file->path, file->size);
  if (file->build_id) text += fmt::format(", build {:.16}", *file->build_id);
  if (file->package) text += fmt::format(", from {} {}", *file->package, file->version.value_or(""));
  return text;
}

/// As opposed to the system's libraries that it needs, which differ between any two distributions.
bool is_drivers_own(const LoadedFile* file, const Driver& driver, const std::optional<std::string>& package) {
  if (file == nullptr) return false;
  if (file->path == driver.path || contains(file->path, replace_all(library_stem(driver.path), "lib", "")))
    return true;
  return file->package ? file->package == package
                       : file->path.starts_with(fs::path(driver.path).parent_path().string());
}

std::optional<std::string> package_of_driver(const Driver& driver) {
  const auto found = std::find_if(driver.files.begin(), driver.files.end(),
                                  [&](const LoadedFile& file) { return file.path == driver.path; });
  return found == driver.files.end() ? std::nullopt : found->package;
}

/// Returns whether any of the driver's own files differs.
bool diff_driver_files(Diff& diff, const Driver& old, const Driver& now) {
  const std::size_t before = diff.differences.size();
  std::set<std::string> damaged;
  const auto damage_keys = [](const Damage& damage, bool) { return std::vector{base_name(damage.path)}; };
  for (const auto& pair : pair_up(old.damage, now.damage, damage_keys)) {
    if (pair.both() && pair.old->problem == pair.now->problem) continue;
    const auto text_of = [](const Damage* damage) {
      return damage ? damage->path + " " + damage->problem : "no damage found";
    };
    damaged.insert(base_name(pair.any().path));
    diff.compare(Area::files, base_name(pair.any().path), text_of(pair.old), text_of(pair.now),
                 pair.now != nullptr ? Trend::worse : Trend::better);
  }
  if (old.files.empty() || now.files.empty()) return !damaged.empty();
  const auto packages = std::pair(package_of_driver(old), package_of_driver(now));
  const auto file_keys = [](const LoadedFile& file, bool) {
    return std::vector{file.path, base_name(file.path), library_stem(file.path)};
  };
  for (const auto& pair : pair_up(old.files, now.files, file_keys)) {
    const std::string name = base_name(pair.any().path);
    if (pair.both() && pair.old->size == pair.now->size && pair.old->build_id == pair.now->build_id) continue;
    if (damaged.contains(name) && !pair.both()) continue;
    const bool own = damaged.contains(name) || is_drivers_own(pair.old, old, packages.first) ||
                     is_drivers_own(pair.now, now, packages.second);
    diff.compare(own ? Area::files : Area::libraries, fmt::format("{}, of {}", name, base_name(now.library)),
                 file_text(pair.old), file_text(pair.now));
  }
  return std::any_of(diff.differences.begin() + before, diff.differences.end(),
                     [](const Difference& difference) { return difference.area == Area::files; });
}

void diff_drivers(Diff& diff, const Installation& old, const Installation& now,
                  const std::vector<DevicePair>& devices) {
  const auto devices_of = [&](const Driver& driver, bool is_old) {
    return std::find_if(devices.begin(), devices.end(), [&](const DevicePair& pair) {
      return pair.device.both() && std::count(driver.platforms.begin(), driver.platforms.end(),
                                              (is_old ? pair.platform.old : pair.platform.now)->index) > 0;
    });
  };
  const auto keys_of = [&](const Driver& driver, bool is_old) {
    const auto pair = devices_of(driver, is_old);
    return std::vector{pair == devices.end() ? "" : pair->title, driver.library,
                       library_stem(driver.library)};
  };
  for (const auto& driver : pair_up(old.drivers, now.drivers, keys_of)) {
    if (!driver.both()) continue;
    const std::string name = base_name(driver.now->library);
    diff.compare(Area::installation, "Where " + name + " is", driver.old->path, driver.now->path);
    const auto pair = devices_of(*driver.now, false);
    if (diff_driver_files(diff, *driver.old, *driver.now) && pair != devices.end() &&
        driver_version(*pair->device.old) == driver_version(*pair->device.now)) {
      diff.same_version_other_files.push_back(pair->platform.now->name + " " +
                                              driver_version(*pair->device.now));
    }
  }
}

void diff_settings(Diff& diff, Area area, const std::map<std::string, std::string>& old,
                   const std::map<std::string, std::string>& now, const char* absent) {
  auto all = old;
  all.insert(now.begin(), now.end());
  for (const auto& [name, value] : all) {
    diff.compare(area, name, old.contains(name) ? old.at(name) : absent,
                 now.contains(name) ? now.at(name) : absent);
  }
}

std::map<std::string, std::string> setup_of(const Installation& installation) {
  std::map<std::string, std::string> setup;
  const Loader& loader = installation.loader;
  if (!loader.path.empty()) setup["Loader"] = trim(fmt::format("{} {}", loader.path, loader.version));
  for (const auto& entry : installation.registrations) {
    setup[fmt::format("Registration {}", base_name(entry.source))] +=
        entry.library +
        (entry.standing == Standing::read ? "" : fmt::format(" ({})", name_of(entry.standing))) + "\n";
  }
  for (auto& [name, value] : setup) value = std::string(trim(value));
  for (const auto& layer : installation.layers) setup["Layer " + base_name(layer.library)] = layer.library;
  return setup;
}

}  // namespace

void diff_installations(Diff& diff, const Installation& old, const Installation& now,
                        const std::vector<DevicePair>& devices) {
  diff_settings(diff, Area::installation, setup_of(old), setup_of(now), "none");
  diff_settings(diff, Area::variables, old.variables, now.variables, "not set");
  diff_drivers(diff, old, now, devices);
}

}  // namespace hat
