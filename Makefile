# Shortcuts over CMake's presets. Set LLVM_BIN to the folder of LLVM 22's tools if they are not Debian's.

HONE = build/release/bin/hone
LLVM = $(or $(LLVM_BIN),$(shell llvm-config-22 --bindir))
CXX_FILES = $(shell find $(wildcard bench examples include src tools test) -name '*.cpp' -o -name '*.h' -o -name '*.hpp') \
            $(wildcard bench/drivers/*.c)
export PATH := $(PATH):$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hone-ruff/bin

.PHONY: release checked asan tsan install package demo test bench bench-scaling bench-library bench-gpu fuzz lint format setup setup-linters

release checked asan tsan: setup
	@test -f build/$@/build.ninja || cmake --preset $@
	cmake --build --preset $@

install: release
	cmake --install build/release $(if $(PREFIX),--prefix $(PREFIX))

package: release
	cmake --build build/release --target package

demo: release
	bench/demo.py --hone $(HONE)

test: checked
	ctest --preset checked

bench: release
	bench/run.py --hone '$(HONE) -j 1' --chart docs/speed.svg $(ARGS)

bench-library: release
	cmake --build build/release --target hone-library-bench
	bench/library.py build/release/bin/hone-library-bench $(ARGS)

bench-scaling: release
	bench/scaling.py --hone $(HONE) $(ARGS)

bench-gpu: release
	bench/run_gpu.py build/gpu --hone $(HONE) $(ARGS)

fuzz: checked asan tsan
	test/fuzz/campaigns.py $(ARGS)

lint: setup-linters checked
	@$(LLVM)/clang-format --dry-run --Werror $(CXX_FILES)
	$(LLVM)/run-clang-tidy -quiet -j $(shell nproc) -p build/checked -warnings-as-errors='*' \
	  -clang-tidy-binary $(LLVM)/clang-tidy '^(?!.*cmake_pch)'
	$(LLVM)/clang-tidy -quiet examples/*.cpp -- -std=c++17
	ruff check
	ruff format --check
	mypy

format: setup-linters
	@$(LLVM)/clang-format -i $(CXX_FILES)
	ruff format

setup:
	@scripts/setup

setup-linters: setup
	@scripts/setup --linters
