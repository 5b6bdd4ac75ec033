add_library(common STATIC Evaluate.cpp)
