# One archive holds the C ABI and the Rust baseline, so both run the same copy of the library.
lanner_cargo_archive(lanner_cargo_baseline archive examples/liboverhead_baseline.a
                     --example overhead_baseline)

add_executable(lanner_overhead overhead.cpp)
add_dependencies(lanner_overhead lanner_cargo_baseline)
target_include_directories(lanner_overhead PRIVATE ../include)
target_compile_options(lanner_overhead PRIVATE -O2)
target_link_libraries(lanner_overhead PRIVATE "${archive}" ${system_libraries})
set_target_properties(lanner_overhead PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
