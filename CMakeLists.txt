cmake_minimum_required(VERSION 3.18)
project(meshpack VERSION 0.1.0 DESCRIPTION "Scaffold, validate, pack, import and verify Meshery models" LANGUAGES C)

option(MESHPACK_TESTS "Build the unit tests" OFF)
option(MESHPACK_WERROR "Treat compiler warnings as errors" OFF)
option(MESHPACK_COVERAGE "Count the lines that run" OFF)
set(MESHPACK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

include(third_party/dependencies.cmake)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 MESHPACK_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wwrite-strings -Wundef -Wno-overlength-strings -Wno-missing-field-initializers
                    -fstack-protector-strong)
# Elsewhere `char` may be unsigned and a multiplication may be fused with an addition, which would change results.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()
if(MESHPACK_WERROR)
  add_compile_options(-Werror)
endif()
if(MESHPACK_SANITIZE)
  add_compile_options(-fsanitize=${MESHPACK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1)
  add_link_options(-fsanitize=${MESHPACK_SANITIZE})
endif()
if(MESHPACK_COVERAGE)
  add_compile_options(--coverage -fprofile-update=atomic -O0)
  add_link_options(--coverage)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS pkg/*.c)
add_library(meshpack_library STATIC ${library_sources})
target_include_directories(meshpack_library PUBLIC pkg)
target_include_directories(meshpack_library SYSTEM PRIVATE
  ${archive_INCLUDE_DIRS} ${curl_INCLUDE_DIRS} ${microhttpd_INCLUDE_DIRS})
set_source_files_properties(pkg/http/libcurl.c pkg/server/libmicrohttpd.c PROPERTIES COMPILE_DEFINITIONS
  "MESHPACK_CURL_SONAME=\"${MESHPACK_CURL_SONAME}\";MESHPACK_MICROHTTPD_SONAME=\"${MESHPACK_MICROHTTPD_SONAME}\"")
set_source_files_properties(pkg/oci/libarchive.c PROPERTIES COMPILE_DEFINITIONS
  "MESHPACK_ARCHIVE_SONAME=\"${MESHPACK_ARCHIVE_SONAME}\"")
target_link_libraries(meshpack_library PUBLIC
  PkgConfig::cjson PkgConfig::crypto PkgConfig::yaml PkgConfig::deflate PkgConfig::isal
  PkgConfig::sqlite PkgConfig::pcre2 PkgConfig::expat csv::csv Iconv::Iconv Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cmd/*.c)
list(FILTER program_sources EXCLUDE REGEX "/cmd/main\\.c$")
add_library(meshpack_commands STATIC ${program_sources})
target_include_directories(meshpack_commands PUBLIC cmd)
target_link_libraries(meshpack_commands PUBLIC meshpack_library)

add_executable(meshpack cmd/main.c)
target_link_libraries(meshpack PRIVATE meshpack_commands)

if(MESHPACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(scripts/cmake/install.cmake)
