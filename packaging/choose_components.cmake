# CPack reads this once for each kind of package.
set(extra libraries)
if(CPACK_GENERATOR STREQUAL "DEB")
  set(extra debian)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_HAT_BUILD};hattools;tools;/;${CPACK_HAT_BUILD};hattools;${extra};/")
