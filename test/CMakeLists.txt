find_package(GTest REQUIRED)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(UnitTests ${unit_sources})
set_target_properties(UnitTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
target_link_libraries(UnitTests PRIVATE runtime-parts GTest::gtest_main)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
