add_library(common STATIC EntryNames.cpp Evaluate.cpp)
