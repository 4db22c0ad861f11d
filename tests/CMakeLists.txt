file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE meshpack_library PkgConfig::cmocka)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
target_link_libraries(test_arguments PRIVATE meshpack_commands)

# For `make lint`: every header in one file, so that no name can be defined twice.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cmd/*.h ${PROJECT_SOURCE_DIR}/pkg/*.h)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(GENERATE OUTPUT headers.c CONTENT "${includes}")
add_library(headers OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/headers.c)
target_include_directories(headers SYSTEM PRIVATE ${archive_INCLUDE_DIRS} ${curl_INCLUDE_DIRS} ${microhttpd_INCLUDE_DIRS})
target_link_libraries(headers PRIVATE meshpack_commands)

add_subdirectory(fuzz)

# For e2e/test_atomic.py. A sanitizer must be the first library loaded, and has an allocator of its own.
if(NOT MESHPACK_SANITIZE)
  add_library(faults MODULE faults/faults.c)
  target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
endif()
