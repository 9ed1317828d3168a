#include "scanner/host/registry_windows.hpp"

#include "scanner/base/text.hpp"
#include "scanner/base/win32.hpp"
// It needs windows.h first.
#include <cfgmgr32.h>

namespace hat {
namespace {

constexpr const wchar_t* display_class = L"{4d36e968-e325-11ce-bfc1-08002be10318}";
constexpr std::string_view component_class = "{5c4c3332-344d-483c-8739-259e934c9cc8}";

std::string device_text(DEVINST device, ULONG property) {
  return filled_text([&](wchar_t* buffer, ULONG size) {
    CM_Get_DevNode_Registry_PropertyW(device, property, nullptr, buffer, &size, 0);
  });
}

std::uint32_t device_number(DEVINST device, ULONG property) {
  std::uint32_t number = 0;
  ULONG size = sizeof number;
  CM_Get_DevNode_Registry_PropertyW(device, property, nullptr, &number, &size, 0);
  return number;
}

PlugAndPlayDevice describe_device(DEVINST node) {
  PlugAndPlayDevice device{.id = filled_text([&](wchar_t* buffer, ULONG) {
                             CM_Get_Device_IDW(node, buffer, MAX_DEVICE_ID_LEN, 0);
                           }),
                           .name = device_text(node, CM_DRP_DEVICEDESC),
                           .service = device_text(node, CM_DRP_SERVICE),
                           .bus = device_number(node, CM_DRP_BUSNUMBER),
                           .address = device_number(node, CM_DRP_ADDRESS)};
  if (const std::string key = device_text(node, CM_DRP_DRIVER); !key.empty()) {
    device.driver_key = R"(SYSTEM\CurrentControlSet\Control\Class\)" + key;
  }
  ULONG status = 0;
  ULONG problem = 0;
  CM_Get_DevNode_Status(&status, &problem, node, 0);
  if ((status & DN_HAS_PROBLEM) != 0) device.problem = problem;
  device.needs_restart = device.problem == CM_PROB_NEED_RESTART || (status & DN_NEED_RESTART) != 0;
  return device;
}

}  // namespace

std::vector<RegistryValue> registry_values(const std::string& key) {
  std::vector<RegistryValue> values;
  HKEY opened = nullptr;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, widen(key).c_str(), 0, KEY_READ, &opened) != ERROR_SUCCESS)
    return values;
  constexpr DWORD longest_name = 16384;
  DWORD count = 0;
  DWORD largest = 0;
  RegQueryInfoKeyW(opened, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &count, nullptr, &largest,
                   nullptr, nullptr);
  std::wstring name(longest_name, L'\0');
  std::wstring data(largest / sizeof(wchar_t) + 2, L'\0');
  for (DWORD index = 0; index < count; ++index) {
    DWORD length = longest_name;
    DWORD type = 0;
    DWORD size = largest;
    if (RegEnumValueW(opened, index, name.data(), &length, nullptr, &type,
                      reinterpret_cast<BYTE*>(data.data()), &size) != ERROR_SUCCESS) {
      continue;
    }
    RegistryValue& value = values.emplace_back(
        RegistryValue{.name = narrow({name.data(), length}), .type = RegistryType(type), .bytes = size});
    if (type == REG_DWORD)
      std::memcpy(&value.number, data.data(), std::min<DWORD>(size, sizeof value.number));
    if (type == REG_SZ || type == REG_EXPAND_SZ || type == REG_MULTI_SZ) {
      value.text = narrow({data.data(), wcsnlen(data.data(), size / sizeof(wchar_t))});
    }
  }
  RegCloseKey(opened);
  return values;
}

std::optional<RegistryValue> registry_value(const std::string& key, const std::string& name) {
  for (auto& value : registry_values(key)) {
    if (to_lower(value.name) == to_lower(name)) return std::move(value);
  }
  return std::nullopt;
}

std::string registry_text(const std::string& key, const std::string& name) {
  return std::string(trim(registry_value(key, name).value_or(RegistryValue{}).text));
}

std::vector<PlugAndPlayDevice> display_adapters() {
  constexpr ULONG present_of_class = 0x300;  // CM_GETIDLIST_FILTER_CLASS and _PRESENT.
  std::wstring ids(std::size_t{256} * MAX_DEVICE_ID_LEN, L'\0');
  CM_Get_Device_ID_ListW(display_class, ids.data(), static_cast<ULONG>(ids.size() - 1), present_of_class);
  std::vector<PlugAndPlayDevice> adapters;
  for (wchar_t* id = ids.data(); *id != L'\0'; id += std::wcslen(id) + 1) {
    DEVINST node = 0;
    if (CM_Locate_DevNodeW(&node, id, 0) != CR_SUCCESS) continue;
    PlugAndPlayDevice& adapter = adapters.emplace_back(describe_device(node));
    DEVINST child = 0;
    for (CONFIGRET found = CM_Get_Child(&child, node, 0); found == CR_SUCCESS && child != 0;
         found = CM_Get_Sibling(&child, child, 0)) {
      if (to_lower(device_text(child, CM_DRP_CLASSGUID)) == component_class) {
        adapter.components.push_back(describe_device(child));
      }
    }
  }
  return adapters;
}

}  // namespace hat
