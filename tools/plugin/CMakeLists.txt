file(GLOB plugin_sources CONFIGURE_DEPENDS *.cpp)
add_library(hone-plugin-code STATIC ${plugin_sources})
target_link_libraries(hone-plugin-code PRIVATE hone-arguments)
target_include_directories(hone-plugin-code PRIVATE ..)
target_compile_definitions(hone-plugin-code PRIVATE HONE_VERSION="${PROJECT_VERSION}")

# The plugin uses its host's LLVM. Those references are made weak, so that a host of another version, which
# lacks some of them, can load the plugin far enough to be told so.
set(parts hone-plugin-code hone-arguments hone-bridge hone-core)
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
add_custom_command(
  OUTPUT whole.o
  COMMAND ${LLVM_BIN}/ld.lld -r --undefined=llvmGetPassPluginInfo ${archives} -o strong.o
  COMMAND ${LLVM_BIN}/llvm-objcopy --wildcard --weaken-symbol=*llvm* --weaken-symbol=LLVM* strong.o whole.o
  BYPRODUCTS strong.o
  DEPENDS ${parts}
  VERBATIM)

# With all other symbols local, the command's position-independent objects can serve in a shared library.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(hone-plugin MODULE whole.o)
target_link_options(hone-plugin PRIVATE LINKER:--version-script=${exports} LINKER:--build-id)
set_target_properties(hone-plugin PROPERTIES PREFIX "" LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_custom_command(
  TARGET hone-plugin POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:hone-plugin> -P ${PROJECT_SOURCE_DIR}/cmake/name_plugin.cmake
  VERBATIM)
