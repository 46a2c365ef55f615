# `./dev test fuzz` gives each target a short run from a fixed seed. For a long one, which keeps what it learns:
#
#   mkdir -p build/corpus/json && build/fuzz/fuzz/tallyho_fuzz --target=json build/corpus/json fuzz/seeds/json
target_compile_options(tallyho_core PUBLIC -fsanitize=fuzzer-no-link)

add_executable(tallyho_fuzz fuzz.cpp)
target_include_directories(tallyho_fuzz PRIVATE ../tests)
target_link_libraries(tallyho_fuzz PRIVATE tallyho_core)
target_link_options(tallyho_fuzz PRIVATE -fsanitize=fuzzer)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(target IN LISTS targets)
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${target}/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz-${target}
           COMMAND tallyho_fuzz --target=${target} -seed_inputs=${seeds} -seed=1 -runs=1000
                   -timeout=120 -verbosity=0 -print_funcs=0)
  set_tests_properties(fuzz-${target} PROPERTIES ENVIRONMENT "TZ=CET-1CEST,M3.5.0,M10.5.0/3")
endforeach()
