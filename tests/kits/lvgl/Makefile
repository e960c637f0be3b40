# Builds the tests' programs into OUT, against the LVGL sources in LVGL. The library is built once and kept.

CPPFLAGS := -DLV_CONF_INCLUDE_SIMPLE -I. -I../../../kits -isystem $(LVGL)
CFLAGS := -fsanitize=address
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wundef -Werror

sources := $(shell find $(LVGL)/src -name '*.c' -not -path '*/src/drivers/*')
objects := $(sources:$(LVGL)/%.c=$(OUT)/%.o)
programs := $(patsubst %.c,$(OUT)/%,$(wildcard *.c))

all: $(programs) $(OUT)/as-c++.o

$(programs): $(OUT)/%: %.c ../../../kits/ronin_capture.h $(OUT)/liblvgl.a
	$(CC) -std=c99 $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -g $< $(OUT)/liblvgl.a -o $@

$(OUT)/as-c++.o: ../../../kits/ronin_capture.h
	$(CXX) $(WARNINGS) $(CPPFLAGS) -x c++ -c $< -o $@

$(OUT)/liblvgl.a: $(objects)
	$(AR) rcs $@ $^

$(OUT)/%.o: $(LVGL)/%.c lv_conf.h
	mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
