# lanner::static and lanner::shared, both from one archive, and lanner::lanner for one of them.

if(NOT UNIX)
  message(FATAL_ERROR "Lanner's CMake project is for Unix-like systems. Elsewhere, run "
                      "`cargo build --release -p lanner-c` and use crates/lanner-c/include.")
endif()

lanner_cargo_archive(lanner_cargo rust_archive liblanner_c.a --lib)

# What Rust's standard library needs of the system.
set(system_libraries -pthread ${CMAKE_DL_LIBS} m)

add_library(lanner_static INTERFACE)
add_dependencies(lanner_static lanner_cargo)
set(installed_archive "$<INSTALL_PREFIX>")
cmake_path(APPEND installed_archive "${CMAKE_INSTALL_LIBDIR}" liblanner.a)
target_link_libraries(
  lanner_static INTERFACE "$<BUILD_INTERFACE:${rust_archive}>"
                          "$<INSTALL_INTERFACE:${installed_archive}>" ${system_libraries})

# The shared library exports what the header declares, and keeps only the code that this reaches.
set(header "${CMAKE_CURRENT_SOURCE_DIR}/include/lanner.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(STRINGS "${header}" declarations REGEX "^[^/].*lanner_[a-z_]+\\(")
string(REGEX MATCHALL "lanner_[a-z_]+\\(" symbols "${declarations}")
list(TRANSFORM symbols REPLACE "\\(" "")

set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports")
if(APPLE)
  list(TRANSFORM symbols PREPEND _)
  list(JOIN symbols "\n" content)
  set(link_options "-exported_symbols_list,${exports}" -dead_strip)
else()
  set(content "{ global: ${symbols}; local: *; };")
  # A batch's threads outlive the call, so `dlclose` must leave their code in place.
  set(link_options "--version-script=${exports}" --gc-sections --strip-debug -z,nodelete)
endif()
file(CONFIGURE OUTPUT "${exports}" CONTENT "${content}\n" @ONLY)
list(TRANSFORM symbols PREPEND "-u," OUTPUT_VARIABLE roots)
list(APPEND link_options ${roots})
list(TRANSFORM link_options PREPEND "LINKER:")

# CMake links nothing without a source file.
file(CONFIGURE OUTPUT shared.c CONTENT "#include <lanner.h>\n")
add_library(lanner_shared SHARED "${CMAKE_CURRENT_BINARY_DIR}/shared.c")
target_link_libraries(lanner_shared PRIVATE "$<BUILD_INTERFACE:lanner_static>")
target_link_options(lanner_shared PRIVATE ${link_options})
# The soname names the oldest release whose programs still run. Only a change that breaks them
# moves it, and the package's COMPATIBILITY in install.cmake with it.
set_target_properties(
  lanner_shared PROPERTIES OUTPUT_NAME lanner LINK_DEPENDS "${exports}" VERSION ${PROJECT_VERSION}
                           SOVERSION 0.1)

add_library(lanner_lanner INTERFACE)
if(BUILD_SHARED_LIBS)
  target_link_libraries(lanner_lanner INTERFACE lanner_shared)
else()
  target_link_libraries(lanner_lanner INTERFACE lanner_static)
endif()

foreach(name IN ITEMS static shared lanner)
  add_library(lanner::${name} ALIAS lanner_${name})
  set_target_properties(lanner_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(
    lanner_${name} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  # CMake fails on a C++ feature in a directory that has only C, if another directory has C++.
  target_compile_features(lanner_${name} INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>")
endforeach()
