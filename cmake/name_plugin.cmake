# Puts the hash of the file PLUGIN into its name, and leaves a link in its place. ccache, distcc and build systems
# know a plugin only by its path, so no path may ever mean two plugins.
file(SHA256 "${PLUGIN}" hash)
string(SUBSTRING ${hash} 0 12 hash)
cmake_path(GET PLUGIN PARENT_PATH folder)
file(GLOB earlier "${folder}/hone-plugin-*.so")
if(earlier)
  file(REMOVE ${earlier})
endif()
file(RENAME "${PLUGIN}" "${folder}/hone-plugin-${hash}.so")
file(CREATE_LINK hone-plugin-${hash}.so "${PLUGIN}" SYMBOLIC)
