find_package(GTest REQUIRED)
find_package(BZip2 REQUIRED)

# What every test program is built with, and GoogleTest's header, compiled once for them all.
add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE .)
target_compile_options(test_settings INTERFACE -O0)
target_link_libraries(test_settings INTERFACE tallyho_core BZip2::BZip2 GTest::gtest_main)
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "int main() {}\n")
add_executable(precompiled EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(precompiled PRIVATE test_settings)
target_precompile_headers(precompiled PRIVATE <gtest/gtest.h> <chrono> <random>)

# One program for each folder of tests.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
if(TALLYHO_SANITIZE STREQUAL thread)
  # The others start no threads.
  list(FILTER test_sources INCLUDE REGEX "^(engine|input|live)/")
endif()
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH folder)
  if(NOT TARGET ${folder}_tests)
    add_executable(${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE test_settings)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
      target_precompile_headers(${folder}_tests REUSE_FROM precompiled)
    endif()
    add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
  endif()
  target_sources(${folder}_tests PRIVATE ${source})
endforeach()

# Each file of end-to-end tests drives the command that $TALLYHO names.
set(command $<TARGET_FILE:tallyho>)
set(instrument ${TALLYHO_SANITIZE})
if(CMAKE_CROSSCOMPILING)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT emulated/tallyho CONTENT "#!/bin/sh\nexec ${emulator} ${command} \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(command ${CMAKE_CURRENT_BINARY_DIR}/emulated/tallyho)
  set(instrument emulator) # Like a sanitizer, it takes memory and time of its own.
endif()
file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/test_*.py)
foreach(source IN LISTS e2e_sources)
  cmake_path(GET source STEM module)
  string(REPLACE test_ e2e_ name ${module})
  add_test(NAME ${name} COMMAND python3 -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "TALLYHO=${command};TALLYHO_SANITIZE=${instrument}")
endforeach()

# The example and the fuzzer are built elsewhere. This target puts them under clang-tidy.
add_library(only_linted OBJECT EXCLUDE_FROM_ALL ../examples/top_urls.cpp ../fuzz/fuzz.cpp)
target_link_libraries(only_linted PRIVATE test_settings)
