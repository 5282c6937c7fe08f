# The libraries, headers, CMake package and pkg-config file. The result may be moved as a whole.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/lanner")

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES "${rust_archive}" TYPE LIB RENAME liblanner.a)
install(TARGETS lanner_static lanner_shared lanner_lanner EXPORT lanner
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE-APACHE" "${PROJECT_SOURCE_DIR}/LICENSE-MIT"
        DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/lanner")

install(EXPORT lanner NAMESPACE lanner:: FILE lannerConfig.cmake DESTINATION "${package_dir}")
write_basic_package_version_file(lannerConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/lannerConfigVersion.cmake" DESTINATION "${package_dir}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}"
           OUTPUT_VARIABLE include_from_lib)
list(TRANSFORM system_libraries REPLACE "^([^-].*)" "-l\\1" OUTPUT_VARIABLE private_flags)
list(JOIN private_flags " " private_flags)
configure_file(cmake/lanner.pc.in lanner.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/lanner.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
