#include "scanner/compare/fleet.hpp"

#include <cmath>
#include <variant>

#include "scanner/base/errors.hpp"
#include "scanner/base/parallel.hpp"
#include "scanner/base/text.hpp"
#include "scanner/report/formats.hpp"

namespace hat {
namespace {

double median_of(std::vector<float>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

bool is_same_run(const ReportDigest& a, const ReportDigest& b) {
  const auto stem = [](std::string_view file) { return file.substr(0, file.rfind('.')); };
  return stem(a.file) == stem(b.file) && a.started == b.started && a.seconds == b.seconds;
}

}  // namespace

void Fleet::add(ReportDigest report) {
  if (!reports.empty() && is_same_run(reports.back(), report)) return;
  for (DeviceDigest& device : report.devices) {
    auto& of_peers =
        samples_[fmt::format("{}\n{}\n{}", device.name, device.platform_name, device.compute_units)];
    for (const auto& [name, speed] : std::exchange(device.figures, {})) {
      of_peers[name].push_back({device_count_, static_cast<float>(std::log(speed))});
    }
    ++device_count_;
  }
  reports.push_back(std::move(report));
}

std::vector<RelativeSpeed> Fleet::relative_speeds() const {
  constexpr std::size_t fewest_peers = 3;
  // Slow is below two thirds of the median, and four standard deviations away. The deviation is estimated
  // from the median absolute one, which the slow machines themselves do not widen.
  const double least_gap = std::log(1.5);
  constexpr double deviations = 4 * 1.4826;
  std::vector<RelativeSpeed> speeds(device_count_);
  std::vector<float> values;
  for (const auto& [peers, figures] : samples_) {
    for (const auto& [name, samples] : figures) {
      if (samples.size() < fewest_peers) continue;
      values.clear();
      for (const Sample& sample : samples) values.push_back(sample.log_speed);
      const double median = median_of(values);
      for (float& value : values) value = static_cast<float>(std::abs(value - median));
      const double slow_below = median - std::max(least_gap, deviations * median_of(values));
      for (const auto& [device, log_speed] : samples) {
        RelativeSpeed& speed = speeds[device];
        ++speed.figures;
        speed.overall += log_speed - median;
        if (log_speed >= slow_below) continue;
        ++speed.slow_figures;
        const double ratio = std::exp(log_speed - median);
        if (std::tie(ratio, name) < std::tie(speed.worst, speed.worst_figure)) {
          speed.worst = ratio;
          speed.worst_figure = name;
        }
      }
    }
  }
  for (RelativeSpeed& speed : speeds)
    speed.overall = speed.figures > 0 ? std::exp(speed.overall / speed.figures) : 0;
  return speeds;
}

std::vector<std::string> find_reports(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  std::vector<fs::path> folders;
  std::error_code error;
  for (const fs::path path : paths) {
    if (fs::is_directory(path, error)) {
      folders.push_back(path.lexically_normal());
    } else {
      files.push_back(path.lexically_normal().string());
    }
  }
  while (!folders.empty()) {
    const fs::path folder = std::move(folders.back());
    folders.pop_back();
    fs::directory_iterator entry(folder, error);
    // Reading it as a file will name it, and say why it cannot be read.
    if (error) files.push_back(folder.string());
    for (; entry != fs::directory_iterator(); entry.increment(error)) {
      const auto format = format_of_file(entry->path().string());
      if (entry->is_directory(error) && !entry->is_symlink(error)) {
        folders.push_back(entry->path());
      } else if ((format == Format::json || format == Format::html) && !entry->is_other(error)) {
        files.push_back(entry->path().lexically_normal().string());
      }
    }
  }
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

Fleet read_fleet(const std::vector<std::string>& files, std::size_t threads) {
  // Batches bound the memory, and keep the result in the files' order.
  constexpr std::size_t batch_size = 512;
  Fleet fleet;
  for (std::size_t first = 0; first < files.size(); first += batch_size) {
    std::vector<std::variant<ReportDigest, SkippedFile>> batch(std::min(batch_size, files.size() - first));
    parallel_for(batch.size(), threads, [&](std::size_t i) {
      try {
        batch[i] = digest_report(files[first + i]);
      } catch (const InputError& error) {
        batch[i] = SkippedFile{files[first + i], error.what()};
      }
    });
    for (auto& item : batch) {
      if (auto* report = std::get_if<ReportDigest>(&item)) {
        fleet.add(std::move(*report));
      } else {
        fleet.skipped.push_back(std::get<SkippedFile>(item));
      }
    }
  }
  return fleet;
}

}  // namespace hat
