# The command and the plugin share one parser.
add_library(hone-arguments STATIC hone/arguments.cpp)
target_link_libraries(hone-arguments PUBLIC hone-bridge)
add_subdirectory(plugin)

file(GLOB command_sources CONFIGURE_DEPENDS hone/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/arguments.cpp$")
add_executable(hone ${command_sources})
target_link_libraries(hone PRIVATE hone-arguments)
target_compile_definitions(hone PRIVATE HONE_VERSION="${PROJECT_VERSION}")

# Sanitizers bring their own allocator and their own way of linking.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_DEBUG}" MATCHES -fsanitize)
  # With less for the loader to do, a tiny module takes a quarter less time.
  target_link_options(hone PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--as-needed
                      LINKER:-z,keep-text-section-prefix)
  set_target_properties(hone PROPERTIES SKIP_BUILD_RPATH ON)
  # LLVM's archives bring line tables that double the size, and that older profilers choke on. Symbols stay.
  target_link_options(hone PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
  find_package(mimalloc 2 QUIET)
  if(mimalloc_FOUND)
    target_link_libraries(hone PRIVATE mimalloc)
    set_source_files_properties(hone/heap.cpp PROPERTIES COMPILE_DEFINITIONS HONE_MIMALLOC SKIP_PRECOMPILE_HEADERS ON)
  endif()
endif()
