VPATH = $(dir $(firstword $(MAKEFILE_LIST)))
CXXFLAGS += -O2 -MD -ffunction-sections

app: main.o libhelper.a liblibrary.a
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -o $@

lib%.a: %.o
	llvm-ar rc $@ $<

.SECONDARY:
-include *.d
