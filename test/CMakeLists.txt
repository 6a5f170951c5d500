find_package(GTest REQUIRED)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(hone-unit-tests ${unit_sources})
target_link_libraries(hone-unit-tests PRIVATE hone-bridge GTest::gtest_main)
target_precompile_headers(hone-unit-tests PRIVATE ${support_headers} <gtest/gtest.h> <random>)
add_test(NAME unit COMMAND hone-unit-tests)

add_subdirectory(fuzz)

find_program(LIT lit HINTS ${LLVM_BIN} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} --succinct --verbose --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})

# The reference evaluator runs every expression on every input.
set_source_files_properties(unit/evaluator.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
