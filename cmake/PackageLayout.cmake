# In /usr, our Kokkos would hide the system's from other compilers.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/kokkos-clang)
endif()
