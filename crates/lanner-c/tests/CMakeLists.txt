find_package(GTest QUIET)
if(NOT GTest_FOUND)
  message(FATAL_ERROR "The tests need GoogleTest. Install Debian's libgtest-dev, or conda-forge's "
                      "gtest with its prefix in CMAKE_PREFIX_PATH.")
endif()

add_compile_definitions("VECTORS=\"${PROJECT_SOURCE_DIR}/../shared/vectors\""
                        "FIXTURES=\"${PROJECT_SOURCE_DIR}/crates/lanner/tests/fixtures/v1\""
                        "HEADER=\"${header}\"" "VERSION=\"${PROJECT_VERSION}\"")

# The C suite runs on the shared library, and the C++ suite on the static one.
foreach(name IN ITEMS constants round_trip lengths concurrency pqclean known_answers)
  add_executable(c_${name} c/${name}.c)
  target_link_libraries(c_${name} PRIVATE lanner::shared -pthread m)
  add_test(NAME c.${name} COMMAND c_${name})
  set_tests_properties(c.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
add_test(NAME c.unusable_backend COMMAND c_constants unusable-backend)
set_tests_properties(c.unusable_backend PROPERTIES ENVIRONMENT LANNER_BACKEND=abacus)

add_executable(cpp_suite cpp/algorand.cpp cpp/arguments.cpp cpp/key_files.cpp cpp/known_answers.cpp
                         cpp/schemes.cpp)
target_link_libraries(cpp_suite PRIVATE lanner::static GTest::gtest_main)
include(GoogleTest)
gtest_discover_tests(cpp_suite TEST_PREFIX cpp. NO_PRETTY_TYPES DISCOVERY_MODE PRE_TEST
                     DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

if(NOT APPLE)
  add_test(NAME exports
           COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DSHARED=$<TARGET_FILE:lanner_shared>"
                   "-DHEADER=${header}" -P "${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake")
endif()

include(manual.cmake)
