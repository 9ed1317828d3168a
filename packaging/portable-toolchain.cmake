# Builds for glibc 2.17 and later, with the conda-forge prefix that ./dev package makes in HAT_PORTABLE_PREFIX.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HAT_PORTABLE_PREFIX)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER ${HAT_PORTABLE_PREFIX}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_FIND_ROOT_PATH ${HAT_PORTABLE_PREFIX} ${HAT_PORTABLE_PREFIX}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} ${HAT_PORTABLE_PREFIX}/lib/pkgconfig:${HAT_PORTABLE_PREFIX}/share/pkgconfig)
set(HAT_INCLUDE_CL /usr/include CACHE PATH "")
# So that the libraries that travel along are taken from there, and not from the build machine.
set(CMAKE_BUILD_RPATH ${HAT_PORTABLE_PREFIX}/lib)
