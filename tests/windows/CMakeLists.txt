# Wine's OpenCL.dll leads straight to the host's drivers, and reads no registry. These two stand in for a loader
# that does, and for its drivers.
add_library(test_driver MODULE driver.cpp driver.rc)
add_library(test_loader MODULE loader.cpp ${PROJECT_BINARY_DIR}/OpenCL.def)
list(TRANSFORM HAT_OPENCL_FUNCTIONS REPLACE ".+" "HAT_FUNCTION(\\0)" OUTPUT_VARIABLE rows)
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT opencl_functions.inc CONTENT "${rows}\n")
target_include_directories(test_loader PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
foreach(library IN ITEMS test_driver test_loader)
  target_link_libraries(${library} PRIVATE hat_headers)
  set_target_properties(${library} PROPERTIES PREFIX "")
  hat_link_own_runtime(${library})
endforeach()
