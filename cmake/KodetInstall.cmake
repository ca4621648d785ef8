include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(kodet_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/kodet)

# Each module is exported by itself, so that find_package loads only the components asked for.
foreach(module IN LISTS kodet_modules)
  install(TARGETS kodet_${module} EXPORT kodet_${module} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT kodet_${module} NAMESPACE kodet:: DESTINATION ${kodet_package_dir})
  if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/src/kodet/${module})
    install(DIRECTORY src/kodet/${module} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kodet FILES_MATCHING PATTERN *.hpp)
  endif()
endforeach()
if(KODET_BUILD_CLI)
  set_target_properties(kodet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS kodet)
endif()
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/kodet)

configure_file(cmake/kodetConfig.cmake.in package/kodetConfig.cmake @ONLY)
write_basic_package_version_file(package/kodetConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/kodetConfig.cmake ${PROJECT_BINARY_DIR}/package/kodetConfigVersion.cmake
  cmake/KodetModules.cmake DESTINATION ${kodet_package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git" "^${PROJECT_SOURCE_DIR}/build")
  include(CPack)
endif()
