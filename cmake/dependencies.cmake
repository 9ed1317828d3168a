find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.4)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv>=1.43)

# Libraries that are used as headers alone.
add_library(hat_headers INTERFACE)
foreach(header IN ITEMS CL/opencl.hpp kissfft/kissfft.hh kainjow/mustache.hpp rapidjson/encodedstream.h
                        toml++/toml.h xxhash.h)
  string(MAKE_C_IDENTIFIER "HAT_INCLUDE_${header}" variable)
  find_path(${variable} ${header} REQUIRED)
  target_include_directories(hat_headers SYSTEM INTERFACE ${${variable}})
endforeach()
target_include_directories(hat_headers INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(hat_headers INTERFACE fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads)

# Every constant up to 3.0 is visible, but the C++ bindings call nothing newer than 1.2, so that the worker
# starts under an old loader.
target_compile_definitions(hat_headers INTERFACE
  CL_TARGET_OPENCL_VERSION=300 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=110
  CL_HPP_ENABLE_EXCEPTIONS CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS
  XXH_INLINE_ALL)
