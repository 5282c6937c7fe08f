# Fails unless the shared library exports exactly the functions that the header documents.

execute_process(COMMAND "${NM}" --dynamic --defined-only --format=posix "${SHARED}"
                OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE " [^\n]*" "" table "${table}")
string(REGEX MATCHALL "[^\n]+" exported "${table}")

file(READ "${HEADER}" text)
string(REGEX MATCHALL "\n//[^\n]*\n(LANNER_MUST_USE[ \n])?[a-z][a-z0-9_ ]*[ *]lanner_[a-z_]+\\("
             documented "${text}")
list(FILTER documented INCLUDE REGEX "\\($")
list(TRANSFORM documented REPLACE ".*[ *](lanner_[a-z_]+)\\($" "\\1")

list(SORT exported)
list(SORT documented)
if(NOT exported OR NOT exported STREQUAL documented)
  message(FATAL_ERROR "Exported: ${exported}\nDocumented: ${documented}")
endif()
