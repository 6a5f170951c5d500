file(GLOB command_sources CONFIGURE_DEPENDS hone/*.cpp)
add_executable(hone ${command_sources})
target_link_libraries(hone PRIVATE hone-bridge)
target_compile_definitions(hone PRIVATE HONE_VERSION="${PROJECT_VERSION}")
