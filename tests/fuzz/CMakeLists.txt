# The same targets link with libFuzzer (scripts/fuzz.sh), and with a replay program that ctest runs on the saved inputs.
file(GLOB target_sources CONFIGURE_DEPENDS targets/*.c)
add_library(fuzz_targets OBJECT fuzz.c outside.c parts.c ${target_sources})
target_include_directories(fuzz_targets PUBLIC .)
target_link_libraries(fuzz_targets PUBLIC meshpack_library)
foreach(symbol mp_transfer_run mp_process_run mp_fs_exists mp_fs_read mp_outfile_write mp_outfile_write_like mp_outbatch_add_like posix_spawnp mkdtemp nanosleep) # see outside.h
  target_link_options(fuzz_targets INTERFACE LINKER:--wrap=${symbol})
endforeach()

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
foreach(source ${target_sources})
  get_filename_component(name ${source} NAME_WE)
  file(GLOB inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/testdata/fuzz/${name}/*)
  add_test(NAME fuzz_${name} COMMAND fuzz_replay ${name} ${inputs})
endforeach()

add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
