#pragma once

#include <windows.h>

namespace hat {

/// An entry point of Wine's own OpenCL.dll, which calls the host's runtime.
inline void* wine_function(const char* name) {
  static const HMODULE library = LoadLibraryW(LR"(C:\windows\system32\opencl.dll)");
  return reinterpret_cast<void*>(GetProcAddress(library, name));
}

#define HAT_WINE(name) reinterpret_cast<decltype(&::name)>(hat::wine_function(#name))

}  // namespace hat
