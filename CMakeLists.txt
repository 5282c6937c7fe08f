# Lanner for C and C++. Cargo compiles the library; this project links, tests and installs it.
cmake_minimum_required(VERSION 3.22...3.25)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/Cargo.toml" version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")

project(
  lanner
  VERSION ${version}
  DESCRIPTION "Fast, compact post-quantum signatures: Falcon, SOLMAE and online/offline Falcon"
  LANGUAGES C)

option(LANNER_BUILD_EXAMPLES "Build the examples" OFF)
option(LANNER_BUILD_TESTS "Build the test suites, with sanitizers (needs GoogleTest)" OFF)
option(LANNER_BUILD_BENCHMARK "Build the benchmark of C and C++ against Rust" OFF)
option(LANNER_INSTALL "Add Lanner's files to the install" ${PROJECT_IS_TOP_LEVEL})

if(LANNER_BUILD_EXAMPLES OR LANNER_BUILD_TESTS OR LANNER_BUILD_BENCHMARK)
  enable_language(CXX)
endif()
if(LANNER_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(crates/lanner-c)
