# The programs that run.py needs. The target `bench` builds them and the command.
find_package(Boost 1.81 REQUIRED)

add_executable(tallyho-generator native/application.cpp native/generator.cpp native/traffic.cpp)

add_executable(tallyho-counter native/counter.cpp)
target_link_libraries(tallyho-counter PRIVATE tallyho::tallyho Boost::headers)

set(parser_sources ${cli_sources})
list(FILTER parser_sources EXCLUDE REGEX "/main\\.cpp$")
add_executable(tallyho-library native/library.cpp ${parser_sources})
target_include_directories(tallyho-library PRIVATE ../cli)
target_compile_definitions(tallyho-library PRIVATE $<TARGET_PROPERTY:tallyho,COMPILE_DEFINITIONS>)
target_link_libraries(tallyho-library PRIVATE tallyho::tallyho)

add_custom_target(bench DEPENDS tallyho tallyho-generator tallyho-counter tallyho-library)
