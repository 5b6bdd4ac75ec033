if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "Build with the Clang 22 that kokkos-clang++ will run: "
                      "-DCMAKE_CXX_COMPILER=clang++-22")
endif()

file(REAL_PATH ${CMAKE_CXX_COMPILER} clang_binary)
cmake_path(GET clang_binary PARENT_PATH clang_bin)
cmake_path(GET clang_bin PARENT_PATH clang_prefix)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${clang_prefix})
find_library(CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(CLANG_OPTIONS_LIBRARY clangOptions HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(LIBOMP omp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)

# The Kokkos that programs get unless they name their own.
find_package(Kokkos REQUIRED)
get_target_property(KOKKOS_INCLUDE_DIR Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
list(GET KOKKOS_INCLUDE_DIR 0 KOKKOS_INCLUDE_DIR)
get_target_property(kokkos_library Kokkos::kokkoscore LOCATION)
cmake_path(GET kokkos_library PARENT_PATH KOKKOS_LIBRARY_DIR)

# The one that scripts/setup unpacks is installed with us, and so is named from our prefix.
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${KOKKOS_INCLUDE_DIR} NORMALIZE KOKKOS_IS_BUNDLED)
foreach(path KOKKOS_INCLUDE_DIR KOKKOS_LIBRARY_DIR Kokkos_DIR)
  set(${path}_FROM_PREFIX ${${path}})
  if(KOKKOS_IS_BUNDLED)
    cmake_path(RELATIVE_PATH ${path}_FROM_PREFIX BASE_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
endforeach()

# Two files are all that we use of the CUDA toolkit. Debian's keeps them apart.
set(cuda_roots ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH}
               /usr/local/cuda /usr/lib/nvidia-cuda-toolkit)
find_program(PTXAS ptxas HINTS ${cuda_roots} PATH_SUFFIXES bin)
if(PTXAS)
  file(REAL_PATH ${PTXAS} ptxas_binary)
  list(PREPEND cuda_roots ${ptxas_binary}/../..)
endif()
find_file(LIBDEVICE libdevice.10.bc HINTS ${cuda_roots} PATH_SUFFIXES nvvm/libdevice libdevice)
if(NOT PTXAS OR NOT LIBDEVICE)
  message(NOTICE "No CUDA toolkit was found; set CUDA_HOME if there is one. Everything is built, "
                 "but without its libdevice a kernel that calls sin, exp and the like stays off "
                 "the GPU, and without its ptxas -fkokkos-arch is an error.")
endif()
