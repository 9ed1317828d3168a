install(TARGETS hatinfo hattest)
install(TARGETS hat-worker DESTINATION ${HAT_WORKER_DIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
