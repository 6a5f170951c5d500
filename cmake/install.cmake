# `cmake --install`, and the packages of `cpack`. The installed tree may be moved as a whole, and the command
# finds the plugin in ../lib, so the folders are fixed.
include(CMakePackageConfigHelpers)

install(TARGETS hone RUNTIME DESTINATION bin)
install(TARGETS hone-bridge hone-core DESTINATION lib)
install(CODE [[file(INSTALL "$<TARGET_FILE:hone-plugin>" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib"
                    TYPE MODULE FOLLOW_SYMLINK_CHAIN)]])
install(DIRECTORY include/hone DESTINATION include)
install(FILES docs/hone.1 DESTINATION share/man/man1)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/hone)
install(DIRECTORY docs DESTINATION share/doc/hone PATTERN hone.1 EXCLUDE)

# The archives can go into a shared library only if that does not export their symbols.
set(HONE_LINK_FLAGS -Wl,--exclude-libs,libhone-bridge.a,--exclude-libs,libhone-core.a -lstdc++ -lm -pthread)
list(JOIN HONE_LINK_FLAGS " " HONE_LINK_LINE)
configure_file(cmake/hone.pc.in hone.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hone.pc DESTINATION lib/pkgconfig)
configure_package_config_file(cmake/hone-config.cmake.in hone-config.cmake INSTALL_DESTINATION lib/cmake/hone
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(hone-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hone-config.cmake ${PROJECT_BINARY_DIR}/hone-config-version.cmake
        DESTINATION lib/cmake/hone)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The hone project")
set(CPACK_PACKAGE_VENDOR hone)
set(CPACK_PACKAGE_DESCRIPTION
    "hone replaces LLVM's middle end: as a command with opt's flags, as a plugin\nfor clang, lld and rustc, and as a library.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22, lld-22")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS llvm-22-dev)
include(CPack)
