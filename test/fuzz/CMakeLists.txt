# Linked statically, the runner starts in a tenth of lli's time.
ask_llvm_config(jit_archives --link-static --libfiles irreader mcjit nativecodegen)
add_executable(hone-fuzz-run runner/main.cpp runner/strict.cpp)
target_include_directories(hone-fuzz-run SYSTEM PRIVATE ${LLVM_INCLUDE})
target_compile_options(hone-fuzz-run PRIVATE -O1)
target_link_directories(hone-fuzz-run PRIVATE ${LLVM_LIB})
target_link_libraries(hone-fuzz-run PRIVATE ${jit_archives} z zstd Threads::Threads)
target_link_options(hone-fuzz-run PRIVATE -no-pie LINKER:--strip-debug)

# The parser is compiled once more, for libFuzzer to see its branches.
add_executable(hone-fuzz-parser pipeline_parser.cpp ${PROJECT_SOURCE_DIR}/src/pipeline/parser.cpp)
target_compile_options(hone-fuzz-parser PRIVATE -fsanitize=fuzzer)
target_link_options(hone-fuzz-parser PRIVATE -fsanitize=fuzzer)
target_link_libraries(hone-fuzz-parser PRIVATE hone-core)
