#include "scanner/base/text.hpp"
#include "scanner/report/html_views.hpp"

namespace hat {
namespace {

/// Equal for two parts of a machine that differ only in their numbers.
std::string shape_of(const TopologyNode& node) {
  std::string shape = fmt::format("{} {} {}(", node.type, node.bytes.value_or(0), node.kind.value_or(""));
  for (const auto& child : node.children) shape += shape_of(child);
  return shape + ")";
}

Json box_of(const TopologyNode& node) {
  constexpr std::size_t longest_run = 8;
  constexpr std::size_t shown_of_run = 3;
  Json boxes = Json::array();
  for (std::size_t first = 0, end = 0; first < node.children.size(); first = end) {
    const std::string shape = shape_of(node.children[first]);
    for (end = first + 1; end < node.children.size() && shape_of(node.children[end]) == shape;) ++end;
    const std::size_t shown = end - first > longest_run ? shown_of_run : end - first;
    for (std::size_t i = 0; i < shown; ++i) boxes.push_back(box_of(node.children[first + i]));
    if (first + shown == end) continue;
    boxes.push_back({{"style", "more"},
                     {"name", fmt::format("{} more like these", end - first - shown)},
                     {"detail", ""},
                     {"boxes", false}});
  }
  const bool cache = node.type.starts_with('L');
  return {
      {"style", cache ? "cache" : to_lower(node.type)},
      {"name", replace_all(node.type, "NUMANode", "NUMA node") +
                   (node.index && !cache && node.type != "Machine" ? fmt::format(" {}", *node.index) : "")},
      {"detail", node.bytes ? format_bytes(*node.bytes) : node.kind.value_or("")},
      {"boxes", std::move(boxes)}};
}

}  // namespace

Json topology_view(const Host& host) {
  if (!host.topology.tree && host.gpus.empty()) return nullptr;
  Json machine = box_of(host.topology.tree.value_or(TopologyNode{"Machine"}));
  machine["detail"] = (host.cpu.empty() ? "" : host.cpu + ", ") + format_bytes(host.memory_bytes);
  for (const auto& gpu : host.gpus) {
    machine["boxes"].push_back({{"style", "gpu"},
                                {"name", gpu.name},
                                {"detail", fmt::format("PCI {}, {}", gpu.address,
                                                       gpu.driver ? "driver " + *gpu.driver : "no driver")},
                                {"boxes", false}});
  }
  return machine;
}

}  // namespace hat
