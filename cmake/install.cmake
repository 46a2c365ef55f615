# What `cmake --install` delivers: the command, the shared library, and the component `data`, which the tarball
# has too.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(tallyho_shared SHARED $<TARGET_OBJECTS:tallyho_core>)
add_library(tallyho::tallyho ALIAS tallyho_shared)
set_target_properties(tallyho_shared PROPERTIES
  OUTPUT_NAME tallyho
  EXPORT_NAME tallyho
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(tallyho_shared PUBLIC cxx_std_20)
target_include_directories(tallyho_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tallyho_shared PRIVATE tallyho_core)

# The library must share one C++ runtime with its caller, and run where that is older than the compiler. So it
# links the system's oldest libstdc++, and keeps a private copy of only the functions that this lacks.
file(GLOB system_runtimes /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libstdc++.so.6.*[0-9])
if(system_runtimes AND NOT CMAKE_CROSSCOMPILING)
  list(SORT system_runtimes COMPARE NATURAL)
  list(GET system_runtimes 0 oldest_runtime)
  target_link_libraries(tallyho_shared PRIVATE ${oldest_runtime})
  target_link_options(tallyho_shared PRIVATE
    -static-libstdc++ LINKER:--exclude-libs,libstdc++.a,--gc-sections,--no-undefined)
endif()

install(TARGETS tallyho)
install(TARGETS tallyho_shared EXPORT tallyho INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tallyho TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tallyho)
install(EXPORT tallyho NAMESPACE tallyho:: FILE tallyho-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tallyho-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tallyho-config-version.cmake DESTINATION ${package_folder})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME data)
install(FILES README.md ARCHITECTURE.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC PATTERN *.py EXCLUDE)
install(DIRECTORY spark DESTINATION ${CMAKE_INSTALL_DATADIR}/tallyho PATTERN __pycache__ EXCLUDE)

# The command writes its own man page and completions.
function(install_generated what path)
  add_custom_command(OUTPUT tallyho.${what} COMMAND tallyho --generate ${what} > tallyho.${what} DEPENDS tallyho)
  add_custom_target(tallyho_${what} ALL DEPENDS tallyho.${what})
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  install(FILES ${PROJECT_BINARY_DIR}/tallyho.${what} DESTINATION ${folder} RENAME ${name})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  install_generated(man ${CMAKE_INSTALL_MANDIR}/man1/tallyho.1)
  install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/tallyho)
  install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/tallyho.fish)
  # Debian's zsh looks in one folder under /usr and in another under /usr/local.
  install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_tallyho)
  install(FILES ${PROJECT_BINARY_DIR}/tallyho.zsh
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _tallyho)
endif()
