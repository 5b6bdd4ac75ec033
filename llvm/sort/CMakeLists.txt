# The sort's kernels do not depend on the user's code, so they are compiled here, once.
add_library(sort-bitcode OBJECT Kernels.cpp)
target_compile_options(sort-bitcode PRIVATE $<TARGET_PROPERTY:device,COMPILE_OPTIONS>)

add_executable(compile-sort Compile.cpp)
target_link_libraries(compile-sort PRIVATE kernel-ir LLVM)
set_target_properties(compile-sort PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT SortKernels.inc
  COMMAND compile-sort $<TARGET_OBJECTS:sort-bitcode> SortKernels.inc
  DEPENDS compile-sort sort-bitcode $<TARGET_OBJECTS:sort-bitcode> VERBATIM)

add_library(sort-kernels STATIC Library.cpp SortKernels.inc)
target_include_directories(sort-kernels SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
