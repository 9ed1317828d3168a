# What a MinGW-w64 build needs. HAT_WINDOWS_PREFIX is a conda-forge prefix with libhwloc for win-64.
enable_language(RC)
target_compile_definitions(hat_headers INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 _USE_MATH_DEFINES)
# A folder's unit has more sections than a plain object file holds. The stack is that of a Linux program.
add_compile_options(-Wa,-mbig-obj)
add_link_options(LINKER:--stack,8388608)

set(HAT_WINDOWS_DLLS ${HAT_WINDOWS_PREFIX}/Library/bin/hwloc-15.dll ${HAT_WINDOWS_PREFIX}/Library/bin/vcruntime140.dll)
file(COPY ${HAT_WINDOWS_DLLS} DESTINATION ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
target_include_directories(hat_system SYSTEM INTERFACE ${HAT_WINDOWS_PREFIX}/Library/include)
target_link_libraries(hat_system INTERFACE ${HAT_WINDOWS_PREFIX}/Library/lib/hwloc.lib cfgmgr32 setupapi)
target_link_libraries(hat_headers INTERFACE version quadmath)

# The loader comes with the user's drivers, so its import library is made from the names in the header.
file(READ ${HAT_INCLUDE_CL}/CL/cl.h declarations)
string(REGEX MATCHALL "\ncl[A-Z][A-Za-z0-9]*" HAT_OPENCL_FUNCTIONS "${declarations}")
list(TRANSFORM HAT_OPENCL_FUNCTIONS STRIP)
list(JOIN HAT_OPENCL_FUNCTIONS "\n" exports)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/OpenCL.def CONTENT "LIBRARY OpenCL.dll\nEXPORTS\n${exports}\n")
set(HAT_OPENCL_LOADER ${PROJECT_BINARY_DIR}/libOpenCL.dll.a)
if(${PROJECT_BINARY_DIR}/OpenCL.def IS_NEWER_THAN ${HAT_OPENCL_LOADER})
  execute_process(COMMAND ${CMAKE_DLLTOOL} -d OpenCL.def -l ${HAT_OPENCL_LOADER}
                  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
endif()
