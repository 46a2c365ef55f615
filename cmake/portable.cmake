# The command once more, as one file that needs only the C library. The tarball, the wheel and Spark take it.
# A library of which no archive is found stays shared. Debian has none of ISA-L, so packaging/build-isal makes one.
add_executable(tallyho_portable)
set_target_properties(tallyho_portable PROPERTIES OUTPUT_NAME tallyho RUNTIME_OUTPUT_DIRECTORY portable)
add_dependencies(tallyho_portable tallyho_core)
target_link_options(tallyho_portable PRIVATE $<TARGET_PROPERTY:tallyho,LINK_OPTIONS> LINKER:--strip-all)
target_link_libraries(tallyho_portable PRIVATE tallyho_main tallyho_cli $<TARGET_FILE:tallyho_core>)
get_target_property(dependencies tallyho_core LINK_LIBRARIES)
foreach(dependency IN LISTS dependencies)
  if(dependency MATCHES "/(lib[^/]+)\\.so$")
    find_library(archive ${CMAKE_MATCH_1}.a HINTS ${TALLYHO_ARCHIVES} NO_CACHE)
  endif()
  target_link_libraries(tallyho_portable PRIVATE $<IF:$<BOOL:${archive}>,${archive},${dependency}>)
  unset(archive)
endforeach()

# The licences of the libraries that it holds, with the common texts that they refer to.
set(licences ${PROJECT_BINARY_DIR}/portable/licenses)
file(MAKE_DIRECTORY ${licences})
foreach(library IN ITEMS hwy isal lzma pcre2 utf8proc xxhash zstd)
  set(copyright /usr/share/doc/lib${library}-dev/copyright)
  if(EXISTS ${copyright})
    file(COPY_FILE ${copyright} ${licences}/lib${library} ONLY_IF_DIFFERENT)
    file(READ ${copyright} text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" common "${text}")
    file(COPY ${common} DESTINATION ${licences} FOLLOW_SYMLINK_CHAIN)
  endif()
endforeach()

install(TARGETS tallyho_portable COMPONENT portable EXCLUDE_FROM_ALL)
install(DIRECTORY ${licences} TYPE DOC COMPONENT portable EXCLUDE_FROM_ALL)

# With this file, the wheel is built from what is compiled here.
export(TARGETS tallyho_core tallyho_cli tallyho_portable FILE parts.cmake)
