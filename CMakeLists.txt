cmake_minimum_required(VERSION 4.4)
project(tallyho VERSION 0.1.0 DESCRIPTION "The exact top N of huge logs and text, in any memory" LANGUAGES CXX)

option(TALLYHO_TESTS "Build the tests" OFF)
option(TALLYHO_BENCH "Build the benchmarks' programs" OFF)
option(TALLYHO_FUZZ "Build only the fuzzer, with clang" OFF)
option(TALLYHO_ONE_TARGET "Compile vector code only for the instruction set that the compiler assumes" OFF)
option(TALLYHO_WERROR "Treat warnings as errors" OFF)
set(TALLYHO_ARCHIVES "" CACHE PATH "A folder with more static libraries, for the portable command")
set(TALLYHO_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "tallyho needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TALLYHO_WERROR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Hot paths join tests with & on purpose, to avoid branches.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)
if(TALLYHO_SANITIZE)
  # The checks left out are slow to compile, and ASan finds most of what they would.
  add_compile_options(-fsanitize=${TALLYHO_SANITIZE} -fno-sanitize=null,vptr,object-size -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${TALLYHO_SANITIZE})
  # xxHash forces calls through pointers inline, which GCC cannot do at -Og.
  set_source_files_properties(src/aggregate/hasher.cpp PROPERTIES COMPILE_DEFINITIONS XXH_NO_INLINE_HINTS=1)
endif()
if(TALLYHO_ONE_TARGET)
  add_compile_definitions(TALLYHO_ONE_TARGET)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # The baseline's emulated vectors take minutes to instrument.
    add_compile_options(-msse4.2 -mpclmul -maes)
  endif()
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED libisal libzstd liblzma libpcre2-8 libutf8proc)
# Only their headers are used: loading Highway's shared library takes longer than a small run, and
# libarchive is loaded when an archive is met.
pkg_check_modules(headers REQUIRED libhwy libxxhash libarchive)

# The sources are compiled once, for the command, the shared library and the tests.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(tallyho_core STATIC ${core_sources})
target_include_directories(tallyho_core PUBLIC include src)
target_include_directories(tallyho_core SYSTEM PUBLIC
  ${headers_INCLUDE_DIRS} ${libraries_INCLUDE_DIRS})
target_link_libraries(tallyho_core PUBLIC
  ${libraries_LINK_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS})

# The presets join each folder's files in a unity build, which takes far less time. Files that Highway
# includes again for each instruction set stay apart.
set_target_properties(tallyho_core PROPERTIES
  UNITY_BUILD_MODE GROUP
  UNITY_BUILD_CODE_BEFORE_INCLUDE "#undef HWY_TARGET_INCLUDE")
foreach(source IN LISTS core_sources)
  file(STRINGS ${source} vectorised REGEX "^#define HWY_TARGET_INCLUDE")
  if(TALLYHO_ONE_TARGET OR NOT vectorised)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()
# These headers would take most files a second each. The lint preset goes without.
target_precompile_headers(tallyho_core PRIVATE
  <algorithm> <array> <atomic> <charconv> <chrono> <functional> <memory> <mutex> <optional> <span> <string> <vector>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_precompile_headers(tallyho_core PRIVATE <immintrin.h>)
endif()

if(TALLYHO_FUZZ)
  enable_testing()
  add_subdirectory(fuzz)
  return()
endif()

# All of the command but main(), which the Python module and a benchmark borrow. They choose the library.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tallyho_cli STATIC ${cli_sources})
target_include_directories(tallyho_cli PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/cli)
target_compile_definitions(tallyho_cli PRIVATE TALLYHO_VERSION="${PROJECT_VERSION}")
add_library(tallyho_main OBJECT cli/main.cpp)
target_link_libraries(tallyho_main PUBLIC tallyho_cli)

add_executable(tallyho)
target_link_libraries(tallyho PRIVATE tallyho_main tallyho_cli tallyho_core)
if(NOT TALLYHO_SANITIZE)
  # Loading libstdc++ would take longer than counting a small file.
  target_link_options(tallyho PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
  include(cmake/install.cmake)
  include(cmake/portable.cmake)
  include(cmake/deb.cmake)
endif()

if(TALLYHO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TALLYHO_BENCH)
  add_subdirectory(bench)
endif()
