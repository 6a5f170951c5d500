# Builds against an installed hone: cmake -S . -B build -DCMAKE_PREFIX_PATH=<prefix>
cmake_minimum_required(VERSION 3.25)
project(jit C)

find_package(hone 0.1 REQUIRED)
find_library(LLVM_LIBRARY NAMES LLVM-22 LLVM HINTS ${hone_LLVM_LIBRARY_DIR} NAMES_PER_DIR REQUIRED)

add_executable(jit jit.c)
target_link_libraries(jit PRIVATE hone::hone ${LLVM_LIBRARY})
