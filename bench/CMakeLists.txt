# The programs that run.py needs. The target `bench` builds them and the command.
find_package(Boost 1.81 REQUIRED)

add_executable(tallyho-generator native/application.cpp native/generator.cpp native/traffic.cpp)

add_executable(tallyho-counter native/counter.cpp)
target_link_libraries(tallyho-counter PRIVATE tallyho::tallyho Boost::headers)

add_executable(tallyho-library native/library.cpp)
target_link_libraries(tallyho-library PRIVATE tallyho_cli tallyho::tallyho)

add_custom_target(bench DEPENDS tallyho tallyho-generator tallyho-counter tallyho-library)
