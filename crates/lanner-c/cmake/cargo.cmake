# Running Cargo from CMake.

find_program(LANNER_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT LANNER_CARGO)
  message(FATAL_ERROR "Building Lanner needs Rust 1.94 or later. Put cargo on the PATH, or set "
                      "LANNER_CARGO to it.")
endif()

set(LANNER_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(LANNER_RUST_TARGET "" CACHE STRING "Rust's name for the target, when cross-compiling")
if(CMAKE_CROSSCOMPILING AND NOT LANNER_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile Lanner, set LANNER_RUST_TARGET to a Rust target, such as "
                      "aarch64-unknown-linux-gnu.")
endif()

# Adds `target`, which has Cargo make a static archive, and sets `archive` to its path. `file` is
# that path within Cargo's release directory; the remaining arguments select what to compile.
#
# It is a release build whatever CMake's configuration: unoptimised, Lanner is neither fast nor the
# code that was checked for constant time. The target always runs, and Cargo skips what is current.
function(lanner_cargo_archive target archive file)
  cmake_path(SET path NORMALIZE "${LANNER_CARGO_TARGET_DIR}/${LANNER_RUST_TARGET}/release/${file}")
  if(LANNER_RUST_TARGET)
    list(APPEND ARGN --target "${LANNER_RUST_TARGET}")
  endif()
  add_custom_target(
    ${target}
    COMMAND "${LANNER_CARGO}" rustc --release --locked --package lanner-c --crate-type staticlib
            --target-dir "${LANNER_CARGO_TARGET_DIR}" ${ARGN}
    BYPRODUCTS "${path}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  set(${archive} "${path}" PARENT_SCOPE)
endfunction()
