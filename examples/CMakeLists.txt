# A project of its own, which uses an installed tallyho.
cmake_minimum_required(VERSION 3.25)
project(top_urls LANGUAGES CXX)

find_package(tallyho 0.1 REQUIRED)
add_executable(top_urls top_urls.cpp)
target_link_libraries(top_urls PRIVATE tallyho::tallyho)
