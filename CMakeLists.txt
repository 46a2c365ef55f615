cmake_minimum_required(VERSION 3.25)
project(tallyho VERSION 0.1.0 DESCRIPTION "The exact top N of huge logs and text, in any memory" LANGUAGES CXX)

option(TALLYHO_TESTS "Build the tests" OFF)
option(TALLYHO_WERROR "Treat warnings as errors" OFF)
set(TALLYHO_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TALLYHO_WERROR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(TALLYHO_SANITIZE)
  add_compile_options(-fsanitize=${TALLYHO_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${TALLYHO_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(BZip2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libisal libzstd liblzma libpcre2-8 libutf8proc)
# Only their headers are used: loading Highway's shared library takes longer than a small run.
pkg_check_modules(headers REQUIRED libhwy libxxhash)

# The sources are compiled once, for the command, the shared library and the tests.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(tallyho_core STATIC ${core_sources})
target_include_directories(tallyho_core PUBLIC include src)
target_include_directories(tallyho_core SYSTEM PUBLIC ${headers_INCLUDE_DIRS})
target_link_libraries(tallyho_core PUBLIC PkgConfig::libraries BZip2::BZip2 Threads::Threads)

# Highway compiles a file again for each instruction set, which a unity build cannot do.
foreach(source IN LISTS core_sources)
  file(STRINGS ${source} vectorised REGEX "^#define HWY_TARGET_INCLUDE")
  if(vectorised)
    set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endforeach()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tallyho ${cli_sources})
target_include_directories(tallyho PRIVATE include)
target_compile_definitions(tallyho PRIVATE TALLYHO_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallyho PRIVATE $<LINK_ONLY:tallyho_core>)
if(NOT TALLYHO_SANITIZE)
  # Loading libstdc++ would take longer than counting a small file.
  target_link_options(tallyho PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
  include(cmake/install.cmake)
endif()

if(TALLYHO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
