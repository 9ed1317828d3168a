# Runs at install time: copies what `supervisor` needs, except the C library, to `bundle`.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${supervisor} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|util)\\.so")
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(REAL_PATH ${library} real)
  file(INSTALL ${real} DESTINATION ${CMAKE_INSTALL_PREFIX}/${bundle} RENAME ${name})
endforeach()
