# The device library is bitcode, which lowering links into each kernel. It is
# compiled for the host, as kernels are, so that the two agree on the ABI.
set(device_sources Complex.cpp For.cpp Messages.cpp Reduce.cpp Scan.cpp Teams.cpp Thread.cpp Versions.cpp)
list(TRANSFORM device_sources PREPEND device/)
add_library(device OBJECT ${device_sources})
target_compile_options(device PRIVATE -emit-llvm -O2 -g0 -fconvergent-functions -fno-exceptions
                       -fno-strict-aliasing -fno-stack-protector -Wno-pass-failed
                       "SHELL:-Xclang -disable-llvm-passes" "SHELL:-Xclang -no-enable-noundef-analysis")
add_custom_command(
  OUTPUT Device.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link $<TARGET_OBJECTS:device> -o Linked.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt "-passes=function(sroa,early-cse,simplifycfg)"
          --strip-named-metadata Linked.bc -o Device.bc
  DEPENDS device $<TARGET_OBJECTS:device>
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_command(
  OUTPUT Ptx.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-as ${CMAKE_CURRENT_SOURCE_DIR}/device/Ptx.ll -o Ptx.bc
  DEPENDS device/Ptx.ll VERBATIM)

# The plugin takes LLVM from Clang's process, and the JIT has its own copy.
add_library(kernel-ir STATIC
  Compile.cpp DeviceCalls.cpp Exports.cpp Link.cpp Recursion.cpp Translate.cpp Embed.cpp Hazards.cpp NestedRanges.cpp Spreading.cpp Expressions.cpp Flatten.cpp Folds.cpp HostHooks.cpp KernelIR.cpp KokkosState.cpp Legality.cpp
  LateResults.cpp LiftArguments.cpp Lines.cpp LowerToDevice.cpp LowerToPtx.cpp Markers.cpp Math.cpp
  Messages.cpp NarrowStores.cpp Optimizer.cpp Origins.cpp Outline.cpp Pipeline.cpp ReferenceCounts.cpp
  Report.cpp RowLoads.cpp SourceInfo.cpp StepWriter.cpp Summarize.cpp ThreadOrder.cpp Unroll.cpp
  fusion/Bins.cpp fusion/Cells.cpp fusion/Constants.cpp fusion/Fuse.cpp fusion/Stages.cpp fusion/Version.cpp)
target_link_libraries(kernel-ir PUBLIC common)

# ccache does not see what #embed reads, so this file is kept from it.
add_library(libraries OBJECT Libraries.cpp Device.bc Ptx.bc)
set_target_properties(libraries PROPERTIES CXX_COMPILER_LAUNCHER "")
target_compile_options(libraries PRIVATE --embed-dir=${CMAKE_CURRENT_BINARY_DIR})
target_sources(kernel-ir PRIVATE $<TARGET_OBJECTS:libraries>)

add_subdirectory(sort)
