# The Debian package that `cpack` makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tallyho authors <maintainers@tallyho.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exact top N of huge logs and text, in any memory")
set(CPACK_PACKAGE_DESCRIPTION
  "Counts lines, fields or words in access logs, JSON, CSV and plain text, within\na memory budget. Includes the C++ library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_documents.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Debian's own runtime is looked up first, where a newer compiler has installed another.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS
  /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(CPACK_DEBIAN_PACKAGE_DEPENDS libarchive13) # It is loaded at run time, so dpkg-shlibdeps misses it.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
include(CPack)
