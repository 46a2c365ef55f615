find_package(GTest REQUIRED)

# One program for each folder of tests.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH folder)
  if(NOT TARGET ${folder}_tests)
    add_executable(${folder}_tests)
    target_include_directories(${folder}_tests PRIVATE .)
    target_compile_options(${folder}_tests PRIVATE -O0)
    target_link_libraries(${folder}_tests PRIVATE tallyho_core GTest::gtest_main)
    add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
  endif()
  target_sources(${folder}_tests PRIVATE ${source})
endforeach()

# Each file of end-to-end tests drives the command that $TALLYHO names.
file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/test_*.py)
foreach(source IN LISTS e2e_sources)
  cmake_path(GET source STEM module)
  string(REPLACE test_ e2e_ name ${module})
  add_test(NAME ${name} COMMAND python3 -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "TALLYHO=$<TARGET_FILE:tallyho>;TALLYHO_SANITIZE=${TALLYHO_SANITIZE}")
endforeach()
