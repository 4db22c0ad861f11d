# What `make install` installs and `make package` packs. `make uninstall` names the same files.
include(GNUInstallDirs)

# Instrumented builds are for tests only.
if(MESHPACK_SANITIZE OR MESHPACK_COVERAGE)
  return()
endif()

# The program writes its own man pages and completions, from its command table.
set(generated ${CMAKE_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/man1/meshpack.1 ${generated}/meshpack ${generated}/_meshpack ${generated}/meshpack.fish
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${generated}/man1
  COMMAND meshpack manpages ${generated}/man1
  COMMAND meshpack completion bash > ${generated}/meshpack
  COMMAND meshpack completion zsh > ${generated}/_meshpack
  COMMAND meshpack completion fish > ${generated}/meshpack.fish
  DEPENDS meshpack
  COMMENT "Writing man pages and completions"
  VERBATIM)
add_custom_target(manuals ALL DEPENDS ${generated}/man1/meshpack.1)

foreach(kind model component relationship)
  set(schema ${CMAKE_BINARY_DIR}/${kind}.schema.json)
  add_custom_command(OUTPUT ${schema} COMMAND meshpack schema ${kind} > ${schema} DEPENDS meshpack VERBATIM)
  list(APPEND schemas ${schema})
endforeach()
add_custom_target(schemas ALL DEPENDS ${schemas})

install(TARGETS meshpack)
install(FILES ${schemas} DESTINATION ${CMAKE_INSTALL_DATADIR}/meshpack/schemas)
install(DIRECTORY ${generated}/man1 DESTINATION ${CMAKE_INSTALL_MANDIR})
install(FILES ${generated}/meshpack DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${generated}/meshpack.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN evidence.md EXCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)

# Debian's zsh does not look in /usr/share/zsh/site-functions. The prefix is known only when installing.
install(CODE "
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"(^|/)usr$\" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
  file(INSTALL \"${generated}/_meshpack\"
       DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}\")")

set(CPACK_GENERATOR TGZ)
find_program(DPKG dpkg)
if(DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER "meshpack-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The meshpack project")
set(CPACK_PACKAGE_DESCRIPTION
    "meshpack takes a Meshery model from an empty folder to a registry,\nand proves that it arrived.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These two are loaded on first use, so dpkg-shlibdeps does not see them. Newer releases add "t64" to the names.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13t64 | libarchive13, libcurl4t64 | libcurl4, libmicrohttpd12t64 | libmicrohttpd12")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS graphviz)
include(CPack)
