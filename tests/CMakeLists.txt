file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE meshpack_library PkgConfig::cmocka)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_subdirectory(fuzz)

# For e2e/test_atomic.py. A sanitizer must be the first library loaded, and has an allocator of its own.
if(NOT MESHPACK_SANITIZE)
  add_library(faults MODULE faults/faults.c)
  target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
endif()
