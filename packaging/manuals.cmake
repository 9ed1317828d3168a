# Man pages and completions, which each tool writes from its own definition of the options.
foreach(tool IN ITEMS hatinfo hattest)
  set(made ${CMAKE_CURRENT_BINARY_DIR}/${tool})
  add_custom_command(OUTPUT ${made}.1.gz ${made}.bash ${made}.zsh
    COMMAND $<TARGET_FILE:${tool}> --generate man > ${made}.1
    COMMAND gzip -9nf ${made}.1
    COMMAND $<TARGET_FILE:${tool}> --generate bash > ${made}.bash
    COMMAND $<TARGET_FILE:${tool}> --generate zsh > ${made}.zsh
    DEPENDS ${tool} COMMENT "Writing the manual and completions of ${tool}" VERBATIM)
  add_custom_target(${tool}_manuals ALL DEPENDS ${made}.1.gz)
  install(FILES ${made}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${tool})
  install(FILES ${made}.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _${tool})
endforeach()
