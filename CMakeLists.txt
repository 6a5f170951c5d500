cmake_minimum_required(VERSION 3.25)
project(hone VERSION 0.1.0 DESCRIPTION "A fast optimizer for LLVM IR" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(HONE_TESTS "Build the tests" OFF)

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config NAMES_PER_DIR HINTS ENV LLVM_BIN REQUIRED)
function(ask_llvm_config result)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${result} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm_config(LLVM_VERSION --version)
if(NOT LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "hone needs LLVM 22, but ${LLVM_CONFIG} is ${LLVM_VERSION}. Set LLVM_BIN (see README.md).")
endif()
ask_llvm_config(LLVM_BIN --bindir)
ask_llvm_config(LLVM_INCLUDE --includedir)
ask_llvm_config(LLVM_LIB --libdir)
ask_llvm_config(LLVM_ARCHIVES --link-static --libfiles irreader bitwriter remarks coroutines)

add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -fno-exceptions -fno-rtti)
add_link_options(--ld-path=${LLVM_BIN}/ld.lld -Wl,--gc-sections)

find_package(Threads REQUIRED)
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE})
target_link_directories(llvm INTERFACE ${LLVM_LIB})
target_link_libraries(llvm INTERFACE ${LLVM_ARCHIVES} z zstd Threads::Threads)

function(hone_library name)
  list(TRANSFORM ARGN REPLACE "(.+)" "src/\\1/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src include)
  target_link_libraries(${name} PUBLIC llvm)
endfunction()

# The core never sees LLVM's IR; the bridge translates.
hone_library(hone-core support ir target simplify analysis transform pipeline)
hone_library(hone-bridge bridge api)
target_link_libraries(hone-bridge PUBLIC hone-core)

# Parsing LLVM's headers would be three quarters of the build.
set(support_headers <deque> <map> <llvm/ADT/APFloat.h> <llvm/ADT/DenseSet.h> <llvm/ADT/StringExtras.h>
    <llvm/IR/ConstantRange.h> <llvm/Support/KnownBits.h> <llvm/Support/ModRef.h> <llvm/TargetParser/Triple.h>)
target_precompile_headers(hone-core PRIVATE ${support_headers})
target_precompile_headers(hone-bridge PRIVATE ${support_headers} <llvm/IR/DebugInfoMetadata.h>
                          <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)

add_subdirectory(tools)
add_subdirectory(bench)
include(cmake/install.cmake)

if(HONE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
