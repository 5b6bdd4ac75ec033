# The installed tree has the layout of the build tree, and may be moved.
foreach(kokkos_file KokkosConfig.cmake KokkosConfigVersion.cmake)
  configure_file(cmake/KokkosConfig.cmake.in lib/cmake/Kokkos/${kokkos_file} @ONLY)
endforeach()

set_target_properties(kokkos-clang PROPERTIES INSTALL_RPATH "$ORIGIN")
set_target_properties(kokkos-clang kokkos-clang-plugin PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS driver kokkos-clang kokkos-clang-jit kokkos-clang-plugin
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY kokkos/ DESTINATION include/kokkos-clang FILES_MATCHING PATTERN *.h PATTERN *.hpp)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake DESTINATION lib)
install(DIRECTORY docs examples DESTINATION share/kokkos-clang PATTERN .clang-tidy EXCLUDE)
install(FILES LICENSE README.md DESTINATION share/kokkos-clang)
if(KOKKOS_IS_BUNDLED)
  cmake_path(GET KOKKOS_INCLUDE_DIR_FROM_PREFIX PARENT_PATH bundled)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${bundled}/ DESTINATION ${bundled} USE_SOURCE_PERMISSIONS
          PATTERN recipe EXCLUDE)
endif()

set(CPACK_GENERATOR DEB TXZ)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageLayout.cmake)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A clang++ that runs Kokkos OpenMP programs on the GPU")
set(CPACK_PACKAGE_CONTACT "The kokkos-clang developers")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libomp-22-dev, libzstd1, zlib1g")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libclang-rt-22-dev)
include(CPack)
