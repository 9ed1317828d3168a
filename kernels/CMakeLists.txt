add_library(hat_kernels STATIC)
target_link_libraries(hat_kernels PUBLIC hat_headers)
hat_embed(hat_kernels kernel_files *.cl *.program_test *.spvasm)
