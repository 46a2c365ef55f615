cmake_minimum_required(VERSION 3.25)
project(tallyho VERSION 0.1.0 DESCRIPTION "The exact top N of huge logs and text, in any memory" LANGUAGES CXX)

option(TALLYHO_TESTS "Build the tests" OFF)
option(TALLYHO_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TALLYHO_WERROR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

find_package(Threads REQUIRED)
find_package(BZip2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libisal libzstd liblzma libpcre2-8 libutf8proc)
# Only their headers are used: loading Highway's shared library takes longer than a small run.
pkg_check_modules(headers REQUIRED libhwy libxxhash)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(tallyho_core STATIC ${core_sources})
target_include_directories(tallyho_core PUBLIC include src)
target_include_directories(tallyho_core SYSTEM PUBLIC ${headers_INCLUDE_DIRS})
target_link_libraries(tallyho_core PUBLIC PkgConfig::libraries BZip2::BZip2 Threads::Threads)

if(TALLYHO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
