include(GNUInstallDirs)
include(cmake/cargo.cmake)
include(cmake/libraries.cmake)

if(LANNER_INSTALL)
  include(cmake/install.cmake)
endif()

# What follows is Lanner's own C and C++, which is held to the standards and to every warning.
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual)

if(LANNER_BUILD_BENCHMARK)
  add_subdirectory(benches)
endif()

if(LANNER_BUILD_TESTS)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(-Werror -fno-omit-frame-pointer ${sanitizers})
  add_link_options(${sanitizers})
  add_subdirectory(tests)
endif()

if(LANNER_BUILD_EXAMPLES OR LANNER_BUILD_TESTS)
  add_subdirectory(examples)
endif()
