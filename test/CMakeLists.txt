add_subdirectory(unit)
add_subdirectory(runtime)
add_subdirectory(fuzz)

find_program(CUDALINT_LIT NAMES lit llvm-lit HINTS ${CUDALINT_LLVM_BINDIR}
             REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${CUDALINT_LIT} --succinct --verbose
                          --show-unsupported ${CMAKE_CURRENT_BINARY_DIR})
